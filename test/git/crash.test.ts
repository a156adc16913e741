import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writing } from "../proof/support.ts";
import { put } from "../support/folders.ts";
import { planned } from "../support/steps.ts";
import { IDENTITY, looking } from "./support.ts";

test.each([
  ["in a hook that has changed a file", "pre-commit", "echo stamp >> $(git diff --cached --name-only);"],
  ["just before the branch moves", "reference-transaction", '[ "$1" = prepared ] || exit 0;'],
  ["between the branch and the index", "reference-transaction", '[ "$1" = committed ] || exit 0;'],
  ["between the commit and the record", "post-commit", ""],
])("a run that is killed %s makes its commit once", async (_, name, first) => {
  const user = await planned([{ id: "a", check: "test -f a", replies: [writing({ a: "x\n" })] }], { env: IDENTITY });
  const repository = looking(user.cwd);
  repository.hook(name, `${first} kill -9 $(cat .git/pid); exit 1`);
  const run = user.start("apply", user.plan, "--commit");
  put(user.cwd, { ".git/pid": `${run.child.pid}` });
  expect((await run.ended).signal).toBe("SIGKILL");
  rmSync(join(user.cwd, ".git/hooks", name));

  const { result } = await user.run("resume");
  expect(result).toMatchObject({ outcome: "completed", records: [{ commit: repository.git("rev-parse", "HEAD") }] });
  expect(repository.subjects()).toEqual(["Start", "Do a"]);
  expect(repository.git("status", "--porcelain")).toBe("");
});
