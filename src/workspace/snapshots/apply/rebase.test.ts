import fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { folder, git, put, repository, tree } from "../../../../test/support/folders.ts";
import { manyFiles, watching } from "../../../../test/support/snapshots.ts";
import { invert } from "../../../session/changes.ts";

describe("undo", () => {
  test("it restores bytes, modes, links, odd names and folders, and can itself be undone", async () => {
    const root = folder({
      ...manyFiles(),
      "a\nb": "1",
      "-rf": "2",
      "план 1.md": "3",
      "d/e/f": "4",
      file: "5",
      bin: "\0\xff",
    });
    const { step, undo, apply, sh } = watching(root);
    sh("chmod 600 file; chmod 750 bin; ln -s file link; ln -s nowhere dangling");
    const before = tree(root);
    const made = await step(
      "rm -r -- many d file link dangling -rf a?b; echo > d; mkdir -p file/x link; echo > file/x/y; echo > link/z; chmod 644 bin; mv план* ü; ln -s ü dangling",
    );
    const after = tree(root);
    await undo(made);
    expect(tree(root)).toEqual(before);
    await apply(made.changes);
    expect(tree(root)).toEqual(after);
  });

  test.runIf(process.platform === "linux")("a name that is not UTF-8 survives the log", async () => {
    const { step, undo, sh } = watching(folder());
    sh("mkdir é; echo 1 > é/$'caf\\xe9'");
    await undo(JSON.parse(JSON.stringify(await step("rm -r é"))));
    expect(String(sh("cat é/$'caf\\xe9'"))).toBe("1\n");
  });

  test.each(["added", "modified"])("it stops at a file that is saved while it writes: %s", async (path) => {
    const root = folder({ modified: "old\n" });
    let undoing = false;
    const guard = async () => undoing && !fs.existsSync(join(root, "z")) && put(root, { [path]: "mine\n" });
    const { step, undo, read } = watching(root, { guard });
    const made = await step(`touch z; echo step > ${path}`);
    undoing = true;
    await expect(undo(made)).rejects.toThrow(`${path} has just changed`);
    expect(read(path)).toBe("mine\n");
  });

  test("it keeps the user's later edits, to lines and to the mode", async () => {
    const { step, undo, sh, read, root } = watching(folder({ f: "a\r\nb\r\nc" }));
    const made = await step("sed -i s/a/A/ f; chmod u+x f");
    sh("sed -i s/c/C/ f; chmod go= f");
    await undo(made);
    expect([read("f"), fs.statSync(join(root, "f")).mode & 0o777]).toEqual(["a\r\nb\r\nC", 0o600]);
  });

  test("it keeps what the user changed in the same file between two of the step's commands", async () => {
    const { step, undo, sh, read, snapshots } = watching(folder({ f: "a\nb\nc\n", g: "1" }));
    const first = await step("sed -i s/a/A/ f; echo 2 > g");
    sh("sed -i s/c/C/ f");
    const changes = [...first.changes, ...(await step("sed -i s/A/AA/ f")).changes];
    // A crash after the first file: the whole undo is then repeated, and once more.
    const fitted = await snapshots.rebase(invert(changes));
    await snapshots.write(fitted.changes.filter(({ path }) => path === "f"));
    await undo({ changes });
    await snapshots.write(fitted.changes);
    expect([read("f"), read("g")]).toEqual(["a\nb\nC\n", "1"]);
    expect(await snapshots.rebase(invert(changes))).toEqual({ changes: [], conflicts: [] });
  });

  test("after a commit it leaves HEAD, refs and the index as they are", async () => {
    const root = repository({ f: "x\n" });
    const { step, undo, read } = watching(root);
    const made = await step("echo y > f");
    git(root, "commit", "-qam", "Keep");
    const before = tree(join(root, ".git"));
    await undo(made);
    expect([read("f"), tree(join(root, ".git"))]).toEqual(["x\n", before]);
  });

  test("undoing all steps restores the tree", async () => {
    const path = fc
      .array(fc.constantFrom("a", "b", "é\n"), { minLength: 1, maxLength: 3 })
      .map((parts) => parts.join("/"));
    const kind = fc.constantFrom("link", "remove", 0o644, 0o600, 0o755);
    const edits = fc.array(fc.record({ path, kind, bytes: fc.uint8Array({ maxLength: 6 }) }), { maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(edits, fc.array(edits, { minLength: 1, maxLength: 4 }), async (start, steps) => {
        const { root, snapshots, apply } = watching(folder());
        for (const edit of start) perform(root, edit);
        const history = [];
        for (const step of steps) {
          const [before, mark] = [filesOf(root), await snapshots.mark("tree")];
          for (const edit of step) perform(root, edit);
          history.unshift({ before, ...(await snapshots.changesSince(mark)) });
        }
        for (const { before, changes } of history) {
          await apply(invert(changes));
          expect(filesOf(root)).toEqual(before);
        }
      }),
      { seed: 4, numRuns: 30 },
    );
  });
});

describe("conflicts", () => {
  test.each([
    ["the same line", "echo step > d/f", "echo user > d/f", /Line 1 is now:\n {4}user\nand would become:\n {4}old/],
    ["a deleted file", "echo step > d/f", "rm d/f", /deleted since/],
    ["an added file that was edited", "echo step > n", "echo user >> n", /would be deleted/],
    ["a name taken again", "rm d/f", "echo user > d/f", /another file has that name/],
    ["a folder in the file's place", "rm d/f", "mkdir d/f; touch d/f/mine", /d\/f\/mine is in it/],
    ["a file in the folder's place", "rm -r d", "touch d", /d is now a file/],
    ["a link in the file's place", "echo step > d/f", "ln -sf x d/f", /symbolic link/],
  ])("%s is one", async (_, command, later, detail) => {
    const { step, sh, snapshots, root } = watching(folder({ "d/f": "old\n" }));
    const { changes } = await step(command);
    sh(later);
    const before = tree(root);
    expect((await snapshots.rebase(invert(changes))).conflicts).toEqual([
      { path: changes[0].path, detail: expect.stringMatching(detail), detailCoded: expect.anything() },
    ]);
    expect(tree(root)).toEqual(before);
  });

  test("nothing is written or deleted through a link out of the project", async () => {
    const outside = folder({ added: "step\n" });
    const { step, sh, snapshots } = watching(folder({ "d/f": "old\n" }));
    const undoing = invert((await step("rm d/f; echo step > d/added")).changes);
    const early = await snapshots.rebase(undoing);
    sh(`rm -r d; ln -s '${outside}' d`);
    expect((await snapshots.rebase(undoing)).conflicts).toMatchObject([
      { path: "d/f", detail: "d is now a link, not a folder." },
    ]);
    await expect(snapshots.write(early.changes)).rejects.toThrow("nothing was written");
    expect(fs.readdirSync(outside)).toEqual(["added"]);
  });

  test.skipIf(process.getuid() === 0)(
    "a folder that may not be written is one, and an unreadable file is skipped",
    async () => {
      const { step, sh, snapshots } = watching(folder({ "d/f": "old\n", g: "g" }));
      const { changes, skipped } = await step("echo step | tee d/f g; chmod 500 d; chmod 0 g");
      const { conflicts } = await snapshots.rebase(invert(changes));
      sh("chmod 700 d");
      expect([conflicts, skipped]).toMatchObject([[{ path: "d/f", detail: "You may not write in d." }], ["g"]]);
    },
  );

  test("a file that is saved between rebase and write is not overwritten", async () => {
    const { step, sh, snapshots, read } = watching(folder({ f: "1", g: "1" }));
    const fitted = await snapshots.rebase(invert((await step("printf 2 | tee f g")).changes));
    sh("printf user > f");
    await expect(snapshots.write(fitted.changes)).rejects.toThrow("f has just changed");
    expect([read("f"), read("g")]).toEqual(["user", "2"]);
  });
});

describe("diff", () => {
  test("git can apply it", async () => {
    const files = { ...manyFiles(), 'q"\tü': "1\n2", gone: "x\n", run: "r\n", "a b": "1\n" };
    const [copy, { step, snapshots, root }] = [folder(files), watching(folder(files))];
    const { changes } = await step(
      "echo 3 | tee -a q* many/1.txt 'a b'; rm gone; printf n > new; touch empty; chmod +x run",
    );
    const patch = folder({ patch: await snapshots.diff(changes) });
    git(copy, "apply", "--whitespace=nowarn", join(patch, "patch"));
    expect(tree(copy)).toEqual(tree(root));
  });

  test("it shows a legacy code page as its letters", async () => {
    const { step, snapshots } = watching(
      folder({ f: iconv.encode("Привет, это первая строка текста\n", "windows-1251") }),
    );
    expect(await snapshots.diff((await step("echo x >> f")).changes)).toContain(
      " Привет, это первая строка текста\n+x\n",
    );
  });

  test("it names binary files, and shows UTF-16 as text", async () => {
    const { snapshots, root } = watching(folder({ bin: "\0\0a", wide: Buffer.from("\ufeffa\nб\n", "utf16le") }));
    const mark = await snapshots.mark(["bin", "wide"]);
    put(root, { bin: "\0\0b", wide: Buffer.from("\ufeffa\nв\n", "utf16le") });
    const text = await snapshots.diff((await snapshots.changesSince(mark)).changes);
    expect(text).toContain("Binary files a/bin and b/bin differ\n");
    expect(text).toContain("-б\n+в\n");
  });
});

/** Puts a file or a link at the path, or removes it, whatever stands there or above. */
function perform(root, { path, kind, bytes }) {
  let full = root;
  for (const part of path.split("/")) {
    if (!fs.lstatSync(full, { throwIfNoEntry: false })?.isDirectory()) fs.rmSync(full, { force: true });
    full = join(full, part);
    fs.mkdirSync(dirname(full), { recursive: true });
  }
  fs.rmSync(full, { recursive: true, force: true });
  if (kind === "link") fs.symlinkSync(`nowhere${bytes.length}`, full);
  else if (kind !== "remove") fs.writeFileSync(full, bytes, { mode: kind });
}

/** Snapshots know nothing of empty folders. */
function filesOf(root) {
  return Object.entries(tree(root)).filter(([, entry]) => !entry.startsWith("40"));
}
