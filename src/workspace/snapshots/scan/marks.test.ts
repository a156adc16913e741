import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folder, git, put, repository, tree } from "../../../../test/support/folders.ts";
import { manyFiles, namesOf, nextSecond, spiedGit, watching } from "../../../../test/support/snapshots.ts";
import { MAX_FILE_BYTES } from "./disk.ts";

describe("changes", () => {
  test("a command's changes are found in a project without git, and earlier edits are not among them", async () => {
    const { step, sh } = watching(folder({ a: "a", b: "b", g: "g" }));
    expect((await step("true")).names).toEqual([]);
    sh("echo user > g; echo user > h");
    expect((await step("echo x > a; rm b; mkdir d; echo c > d/c; touch g")).names).toEqual([
      "modified a",
      "deleted b",
      "added d/c",
    ]);
  });

  test("a mark is good in another process, even after that one has renewed the baseline", async () => {
    const first = watching(folder({ a: "a", b: "b" }));
    const marks = [await first.snapshots.mark("tree"), await first.snapshots.mark(["a"])];
    await first.snapshots.announce("a", Buffer.from("x\n"));
    first.sh("echo x > a; echo '*.log' > .gitignore");
    const { snapshots } = watching(first.root, { state: first.state });
    await snapshots.mark("tree");
    expect(namesOf((await snapshots.changesSince(marks[0])).changes)).toEqual(["added .gitignore", "modified a"]);
    expect(namesOf((await snapshots.changesSince(marks[1])).changes)).toEqual(["modified a"]);
  });

  test("after a crash, a file counts as the command's only if the run was still alive when it was written", async () => {
    const root = folder({ f: "old", renamed: "r" });
    const [early, late] = [watching(root), watching(root)];
    vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"], now: Date.now() - 60_000 });
    onTestFinished(() => vi.useRealTimers());
    const [earlyMark, lateMark] = [await early.snapshots.mark("tree"), await late.snapshots.mark("tree")];
    await vi.advanceTimersByTimeAsync(1000);
    await early.snapshots.close();
    // The file system's clock is not faked, so the files change a minute into the command.
    await vi.advanceTimersByTimeAsync(60_000);
    await late.snapshots.close();
    early.sh("echo new > f; mv renamed g");
    const found = ({ state }, mark) => watching(root, { state }).snapshots.changesSince(mark);
    expect(await found(early, earlyMark)).toMatchObject({ changes: [], later: ["f", "g", "renamed"] });
    expect(namesOf((await found(late, lateMark)).changes)).toEqual(["modified f", "added g", "deleted renamed"]);
  });

  test("what the next run changes straight after a crash is not the crashed run's", async () => {
    const crashed = watching(folder({ a: "a", b: "b" }));
    const mark = await crashed.snapshots.mark("tree");
    crashed.sh("echo x > a; sleep 0.02");
    await crashed.snapshots.close();
    const again = () => watching(crashed.root, { state: crashed.state });
    await again().step("echo x > b");
    const { changes, later } = await again().snapshots.changesSince(mark);
    expect([namesOf(changes), later]).toEqual([["modified a"], ["b"]]);
  });

  test("edits that keep the size and the time of a file are seen, however soon they follow", async () => {
    const { snapshots, root } = watching(folder({ f: "0" }));
    for (let round = 1; round < 10; round++) {
      const mark = await snapshots.mark(round % 2 ? "tree" : ["f"]);
      put(root, { f: String(round) });
      fs.utimesSync(join(root, "f"), 1000, 1000);
      expect(namesOf((await snapshots.changesSince(mark)).changes)).toEqual(["modified f"]);
    }
  });

  test("files that git has come to trust are still watched for modes, times set back and links above them", async () => {
    const root = folder({ ...manyFiles(), "d/f": "f", key: "k", same: "1", swap: "s" });
    const before = tree(root);
    await nextSecond();
    const { step, undo } = watching(root);
    const made = await step(
      "chmod 600 key; cp -p same t; printf 2 > same; touch -r t same; rm t; mv d e; ln -s e d; rm swap many/7.txt; mkdir swap; echo > swap/x",
    );
    expect(made.names.join(", ")).toBe(
      "added d, deleted d/f, added e/f, modified key, deleted many/7.txt, modified same, deleted swap, added swap/x",
    );
    await undo(made);
    expect(tree(root)).toEqual(before);
  });

  test("a file past the size cap is reported as skipped, and only when it changes", async () => {
    const { step, sh } = watching(folder({ a: "a" }));
    sh(`truncate -s ${MAX_FILE_BYTES + 1} big`);
    expect(await step("echo x > a")).toMatchObject({ names: ["modified a"], skipped: [] });
    expect(await step("echo x >> big")).toMatchObject({ names: [], skipped: ["big"] });
    expect(await step("echo small > big; mkfifo pipe")).toMatchObject({ names: [], skipped: ["big"] });
  });

  test("two processes share one store at the same time", async () => {
    const [root, state] = [folder(manyFiles()), folder()];
    const both = [watching(root, { state }), watching(root, { state })];
    const marks = await Promise.all(both.map(({ snapshots }) => snapshots.mark("tree")));
    put(root, { "many/1.txt": "x" });
    for (const [n, { snapshots }] of both.entries())
      expect(namesOf((await snapshots.changesSince(marks[n])).changes)).toEqual(["modified many/1.txt"]);
  });
});

describe("ignored files", () => {
  test("they are covered where they are named, or tracked in spite of a rule", async () => {
    const root = repository({ "kept.log": "1" });
    put(root, { ".gitignore": "*.log\n", "a.log": "1", ".git/info/exclude": "private\n", private: "1" });
    const { step, snapshots } = watching(root);
    const named = await snapshots.mark(["a.log"]);
    expect((await step("for f in *.log private; do echo 2 > $f; done")).names).toEqual(["modified kept.log"]);
    expect(namesOf((await snapshots.changesSince(named)).changes)).toEqual(["modified a.log"]);
  });

  test("with no rules at all, dependencies and a state folder inside the project are left out", async () => {
    const root = folder({ "node_modules/x/i.js": "", "py 3/pyvenv.cfg": "", "py 3/bin/tool": "", ".venv/a": "" });
    const { step } = watching(root, { state: join(root, "st[a]te") });
    const made = await step(
      "for f in node_modules/x/i.js 'py 3/bin/tool' .venv/a 'st[a]te/log' f; do echo 1 > \"$f\"; done",
    );
    expect(made.names).toEqual(["added f"]);
  });

  test("a new rule does not make files look deleted, and applies from the next command on", async () => {
    const { step, sh } = watching(folder({ "dist/old": "1" }));
    await step("true");
    sh("echo 1 > dist/new");
    expect((await step("echo dist > .gitignore")).names).toEqual(["added .gitignore"]);
    expect((await step("echo 2 > dist/old; echo 2 > dist/new")).names).toEqual([]);
  });

  test("a tracked file stays covered when a rule comes to match it", async () => {
    const { step } = watching(repository({ "a.lock": "1" }));
    await step("echo '*.lock' > .gitignore");
    expect((await step("echo 2 > a.lock")).names).toEqual(["modified a.lock"]);
  });

  test("dropping a rule does not make files look added, so undo deletes nothing that was there", async () => {
    const root = folder({ ".gitignore": "*.env\nout/\n", ":a.env": "1", "b.env": "1", "out/x/y": "1" });
    const { step, undo, read } = watching(root);
    const made = await step("rm .gitignore; sleep 0.02; sed -i s/1/2/ b.env; echo n > new");
    expect(made).toMatchObject({ names: ["deleted .gitignore", "added new"], skipped: ["b.env"] });
    await undo(made);
    expect([":a.env", "b.env", "out/x/y"].map(read)).toEqual(["1", "2", "1"]);
  });

  test("a file moved in from an ignored path is not one to delete, but a covered file that moves is", async () => {
    const { step } = watching(folder({ ".gitignore": ".env\n", ".env": "secret", a: "a" }));
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
    const made = await step("mv .env env.old; mv a b; echo more >> b").finally(() => vi.useRealTimers());
    expect(made).toMatchObject({ names: ["deleted a", "added b"], skipped: ["env.old"] });
  });
});

describe("the user's repositories", () => {
  test("one that cannot be read stops the snapshot, and a stray .git does not", async () => {
    const root = repository({ "kept.log": "1" });
    put(root, { ".gitignore": "*.log\n", ".git/index": Buffer.alloc(100) });
    await expect(watching(root).snapshots.mark("tree")).rejects.toThrow(/cannot be read.*git status/);
    for (const stray of [{ ".git/x": "" }, { ".git": "gitdir: /nowhere\n" }, { ".git": "" }])
      expect((await watching(folder(stray)).step("touch a")).names).toEqual(["added a"]);
  });

  test("a subfolder obeys the rules above it", async () => {
    const top = repository({
      ".gitignore": "*.log\r\n/top\n/apps/*/dist/\n**/web/gen\n!keep.log\n",
      "apps/.gitignore": "web/tmp\nother/src\n",
      "apps/web/a": "",
    });
    const { step } = watching(join(top, "apps/web"));
    const made = await step("mkdir dist; touch a.log keep.log top dist/x gen tmp src ../beside");
    expect(made.names).toEqual(["added keep.log", "added src", "added top"]);
  });

  test("a project that the repository around it ignores is still covered", async () => {
    const top = repository({ ".gitignore": "*\n" });
    put(top, { "work/a": "" });
    expect((await watching(join(top, "work")).step("echo 1 > a")).names).toEqual(["modified a"]);
  });

  test("a worktree obeys its repository's info/exclude", async () => {
    const [main, root] = [repository({ a: "a" }), join(folder(), "worktree")];
    put(main, { ".git/info/exclude": "notes\n" });
    git(main, "worktree", "add", "-q", root);
    expect((await watching(root).step("echo 1 > a; touch notes")).names).toEqual(["modified a"]);
  });

  test("nested repositories and submodules are covered, and no .git is changed", async () => {
    const root = repository({ ".gitignore": "*.lock\n" });
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", repository({ "x.lock": "x" }), "sub");
    const { step, undo, sh } = watching(root);
    sh("git init -q nested; git init -q nested/deeper; git init -q empty; echo 1 > nested/deeper/f");
    const before = tree(root);
    const made = await step("echo 2 | tee nested/deeper/f nested/g sub/x.lock empty/e");
    expect(made.names).toEqual(["added empty/e", "modified nested/deeper/f", "added nested/g", "modified sub/x.lock"]);
    await undo(made);
    expect(tree(root)).toEqual(before);
  });

  test("attributes, the user's configuration and GIT_ variables change no byte", async () => {
    const root = repository({ ".gitattributes": "* text=auto eol=lf ident\n" });
    put(root, { ...manyFiles(), id: "$Id: 1 $\r\n" });
    const home = folder({ ".gitconfig": "[core]\nautocrlf = true\n", ".config/git/ignore": "id\n" });
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      GIT_DIR: join(root, ".git"),
      GIT_INDEX_FILE: join(root, ".git/index"),
    };
    const before = tree(root);
    const { step, undo } = watching(root, { env });
    await undo(await step("rm -r many id"));
    expect(tree(root)).toEqual(before);
  });
});

describe("processes", () => {
  test("a file tool's marks and their diff start none, and a scan starts one", async () => {
    const { env, calls } = spiedGit();
    const { snapshots, root } = watching(repository({ ...manyFiles(), f: "1\n" }), { env });
    const mark = await snapshots.mark(["f"]);
    put(root, { f: "2\n" });
    expect(await snapshots.diff((await snapshots.changesSince(mark)).changes)).toContain("-1\n+2\n");
    expect(calls()).toEqual([]);
    await snapshots.mark("tree");
    const first = calls().length;
    await snapshots.changesSince(await snapshots.mark("tree"));
    expect(calls().length - first).toBe(2);
  });

  test("closing cuts a first snapshot short, and the next run works", async () => {
    const { env, calls } = spiedGit('case "$*" in *update-index*) exec sleep 600;; esac; exec "$git" "$@"');
    const { snapshots, root, state } = watching(folder(manyFiles()), { env });
    snapshots.warm();
    await expect.poll(() => calls().join(), { timeout: 30_000 }).toContain("update-index");
    await snapshots.close();
    expect((await watching(root, { state }).step("rm many/1.txt")).names).toEqual(["deleted many/1.txt"]);
  });

  test("files that git fails to pack are kept one by one", async () => {
    const { env } = spiedGit('case "$*" in *update-index*) exit 128;; esac; exec "$git" "$@"');
    const { step, undo, read } = watching(folder(manyFiles()), { env });
    await undo(await step("rm many/1.txt"));
    expect(read("many/1.txt")).toBe("file 1\r\n");
  });

  test("a project of more than half a million files is refused before any is read", async () => {
    const { snapshots } = watching(folder(), spiedGit("seq 500001 | tr '\\n' '\\0'"));
    await expect(snapshots.mark("tree")).rejects.toThrow(/more than 500,000 files.*\.gitignore/);
  });

  test("without git, the error says to install it", async () => {
    const { snapshots } = watching(folder({ a: "" }), { env: { PATH: folder() } });
    await expect(snapshots.mark("tree")).rejects.toThrow(/git was not found.*install git/);
  });
});
