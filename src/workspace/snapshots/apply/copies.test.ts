import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, put, repository, tree } from "../../../../test/support/folders.ts";
import { manyFiles, namesOf, watching } from "../../../../test/support/snapshots.ts";
import { MAX_FILE_BYTES } from "../scan/disk.ts";

test("a copy has the same bytes, modes, links and empty folders, and files too large to keep", async () => {
  const { snapshots, sh, root } = watching(folder({ ...manyFiles(), ".gitattributes": "* eol=crlf\n", key: "k\n" }));
  sh(`chmod 600 key; chmod 755 many/1.txt; ln -s key link; mkdir empty; truncate -s ${MAX_FILE_BYTES + 1} big`);
  const copy = await snapshots.copy();
  expect(tree(copy.dir)).toEqual(tree(root));
});

test("a copy lacks what is ignored, and lists it", async () => {
  const root = repository({ ".gitignore": ".env\n*.log\n", "src/a": "" });
  put(root, {
    ".env": "",
    "node_modules/x/i.js": "",
    "src/node_modules/y": "",
    "logs/a.log": "",
    "src/__pycache__/a": "",
  });
  const { snapshots, sh } = watching(root, { state: join(root, "state") });
  sh("git init -q nested; touch nested/f");
  const { dir, ignored } = await snapshots.copy();
  expect(ignored).toEqual([".env", "logs/a.log", "node_modules", "src/node_modules", "nested/.git"]);
  expect(Object.keys(tree(dir))).toEqual([".gitignore", "logs", "nested", "nested/f", "src", "src/a"]);
});

test("a copy's changes stay in it until they are merged, and outlive it", async () => {
  const { snapshots, apply, read, root, state } = watching(folder({ f: "a\nb\nc\n" }));
  const copy = await snapshots.copy();
  const marks = [await copy.snapshots.mark("tree"), await copy.snapshots.mark(["f"])];
  put(copy.dir, { f: "A\nb\nc\n", g: "g" });
  put(root, { f: "a\nb\nC\n" });
  const { changes } = await copy.snapshots.changesSince(marks[0]);
  expect(namesOf(changes)).toEqual(["modified f", "added g"]);
  await copy.snapshots.close();
  expect(fs.readdirSync(join(state, "copies"))).toEqual([]);
  for (const mark of marks) expect((await snapshots.changesSince(mark)).changes).toEqual([]);
  await apply(changes);
  expect([read("f"), read("g")]).toEqual(["A\nb\nC\n", "g"]);
});
