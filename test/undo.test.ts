import { join } from "node:path";
import { expect, test } from "vitest";
import { command, finish, move, write } from "./cli/scenes.ts";
import { folder, git, put, repository, tree } from "./support/folders.ts";
import { manyFiles, spiedGit } from "./support/snapshots.ts";
import { planned, standing } from "./support/steps.ts";

const edit = (path, old_text, new_text) => [
  move("read_file", { path }),
  move("edit_file", { path, old_text, new_text }),
];

test("edits are literal and keep line ends; diff shows them, undo restores every byte, and redo brings them back", async () => {
  const cwd = folder({ x: "x\n", crlf: "p\r\nq\r\n", f: "old\n", ".gitignore": "*.local\n" });
  const before = tree(cwd);
  const replies = [
    ...edit("x", "x", "$& $$ $1"),
    ...edit("crlf", "p", "r\ns"),
    write("new/a.local"),
    command("echo y > f"),
    finish(),
  ];
  const { plan, plain, read } = await planned([{ id: "a", replies }], { cwd });
  expect((await plain("apply", plan)).code).toBe(0);
  expect(["x", "crlf", "f"].map(read)).toEqual(["$& $$ $1\n", "r\r\ns\r\nq\r\n", "y\n"]);
  const after = tree(cwd);
  expect((await plain("diff", "1")).stdout).toContain("--- a/f\n+++ b/f\n@@ -1,1 +1,1 @@\n-old\n+y\n");

  expect((await plain("undo")).stdout).toContain("Undid step 1");
  expect(tree(cwd)).toEqual(before);
  expect((await plain("undo", "--redo")).code).toBe(0);
  expect(tree(cwd)).toEqual(after);
});

test("what the user saves while the model thinks, and commits after the step, is kept by undo", async () => {
  const cwd = repository({ f: "f\n", g: "g\n" });
  const thinking = () => {
    put(cwd, { g: "mine\n" });
    return command("echo 2 >> f");
  };
  const { plan, run, read } = await planned([{ id: "a", replies: [command("echo 1 >> f"), thinking, finish()] }], {
    cwd,
  });
  expect((await run("apply", plan)).result.records[0].files).toEqual([{ path: "f", change: "modified" }]);
  git(cwd, "commit", "-qam", "Keep");
  const committed = tree(join(cwd, ".git"));
  expect((await run("undo")).code).toBe(0);
  expect([read("f"), read("g"), tree(join(cwd, ".git"))]).toEqual(["f\n", "mine\n", committed]);
});

test("a conflict is shown, and nothing is lost", async () => {
  const replies = [command("echo step | tee f h"), finish()];
  const { plan, plain, cwd } = await planned([{ id: "a", replies }], { files: { f: "old\n", g: "g\n" } });
  await plain("apply", plan);
  put(cwd, { f: "mine\n", g: "mine\n" });
  const before = tree(cwd);
  const { code, stderr } = await plain("undo");
  expect(stderr).toContain("Conflict in f:\nLine 1 is now:\n    mine\nand would become:\n    old");
  expect([code, tree(cwd)]).toEqual([1, before]);
});

test("undoing an early step keeps a later one's edits, unverifies it until its check has run again, names what ran outside, and tells the model", async () => {
  const first = [command("sed -i s/a/A/ f"), command("echo out", { outside_sandbox: true }), finish()];
  const { plan, plain, run, read, sent } = await planned(
    [
      { id: "a", replies: [...first, finish()] },
      { id: "b", check: "grep B f", replies: [command("sed -i s/b/B/ f"), finish()] },
    ],
    { files: { f: "a\nb\n" } },
  );
  await run("apply", plan, "--allow", "echo out");
  expect((await plain("undo", "1")).stdout).toMatch(/not reversed:\n\s+echo out/);
  expect(read("f")).toBe("a\nB\n");
  expect(JSON.parse((await run("show")).stdout).steps[1].verified).toBe(false);
  expect(standing(await run("resume"))).toEqual({ a: "completed", b: "verified" });
  expect(sent("a")).toContain("The user undid step a");
});

test("after a kill in mid-command, undo also reverses what that command had done", async () => {
  const replies = [write("a"), command("echo half > f; sleep 60"), finish()];
  const { plan, start, run, read, sent } = await planned([{ id: "a", replies }], { files: { f: "old\n" } });
  const running = start("apply", plan);
  await expect.poll(() => read("f"), { timeout: 30_000 }).toBe("half\n");
  running.signal("SIGKILL");
  await running.ended;
  expect((await run("undo")).code).toBe(0);
  expect([read("a"), read("f")]).toEqual([undefined, "old\n"]);
  expect((await run("resume")).result.records).toMatchObject([{ outcome: "completed", files: [] }]);
  expect(sent("a")).toContain("Interrupted");
});

test("a kill during a snapshot leaves both repositories unchanged, and the next run works", async () => {
  const cwd = repository(manyFiles());
  git(cwd, "init", "-q", "nested");
  put(cwd, { "nested/f": "old\n" });
  const before = tree(cwd);
  const { env } = spiedGit(
    'case "$*" in *update-index*) kill -9 $PPID; head -c 500 | "$git" "$@"; exit;; esac; exec "$git" "$@"',
  );
  const change = command("echo new > nested/f");
  const { plan, run, read, launch } = await planned([{ id: "a", replies: [change, change, finish()] }], { cwd });
  expect((await launch(["apply", plan], { env }).ended).signal).toBe("SIGKILL");
  expect(tree(cwd)).toEqual(before);
  expect([(await run("resume")).code, read("nested/f")]).toEqual([0, "new\n"]);
  await run("undo");
  expect(tree(cwd)).toEqual(before);
});
