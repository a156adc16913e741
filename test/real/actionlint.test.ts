import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../support/folders.ts";

const read = (path) => readFileSync(join(import.meta.dirname, "../..", path), "utf8");
const workflow = read("examples/github/waymark.yml");

/** An environment that has actionlint: this one, or one with conda-forge's build and the shellcheck that it uses. */
function withActionlint() {
  if (spawnSync("actionlint", ["--version"]).status === 0) return process.env;
  const prefix = join(folder(), "actionlint");
  const install = ["create", "--yes", "--quiet", "--prefix", prefix, "-c", "conda-forge", "actionlint", "shellcheck"];
  if (spawnSync("micromamba", install, { timeout: 240_000 }).status !== 0) return undefined;
  return { ...process.env, PATH: `${join(prefix, "bin")}:${process.env.PATH}` };
}

test("the example workflow and the project's own pass actionlint", { timeout: 300_000 }, ({ skip }) => {
  const env = withActionlint();
  skip(!env, "actionlint is not installed, and micromamba could not fetch it");
  const lint = (input) => spawnSync("actionlint", ["-"], { env, input, encoding: "utf8" });
  expect(lint(workflow)).toMatchObject({ status: 0, stdout: "" });
  expect(lint(read(".github/workflows/tests.yml"))).toMatchObject({ status: 0, stdout: "" });
  expect(lint(workflow.replace("inputs.task", "inputs.missing")).status).toBe(1);
});
