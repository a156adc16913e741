import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, put, repository, tree } from "../../../test/support/folders.ts";
import { shellIn } from "../../../test/support/shell.ts";

test.for(["plan", "agent"])("git status and git diff work on LFS files in %s mode", async (mode, { skip }) => {
  skip(spawnSync("git-lfs", ["version"]).status !== 0, "git-lfs is not installed");
  const root = repository({ ".gitattributes": "*.bin filter=lfs -text\n" });
  git(root, "lfs", "install", "--local");
  put(root, { "touched.bin": "same", "changed.bin": "old" });
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Add");
  fs.utimesSync(join(root, "touched.bin"), 1, 1);
  put(root, { "changed.bin": "new" });
  const before = tree(root);
  const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "diff.noprefix", GIT_CONFIG_VALUE_0: "true" };
  const run = await shellIn(root, { env })[mode]("git status --short && git diff | head -1");
  expect(run.output).toBe(" M changed.bin\ndiff --git changed.bin changed.bin");
  expect(tree(root)).toEqual(before);
});
