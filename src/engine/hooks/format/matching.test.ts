import { expect, test } from "vitest";
import { matches, meetsRule } from "./matching.ts";
import { toolInput } from "./tool-input.ts";

test.each([
  ["*", "Bash", true],
  ["Edit, Write", "Write", true],
  ["bash", "Bash", true],
  ["Edit", "NotebookEdit", false],
  ["mcp__notes", "mcp__notes__add", false],
  ["mcp__.*__add", "mcp__notes__add", true],
])("the matcher %s on %s is %s", (matcher, name, fits) => expect(matches(matcher, name)).toBe(fits));

test.each([
  ["Bash(git push *)", "Bash", { command: "npm test && A=1 git  push" }, true],
  ["Bash(rm *)", "Bash", { command: "echo $(rm -rf x)" }, true],
  ["Bash(rm *)", "Bash", { command: "rmdir x" }, false],
  ["Bash(git:*)", "Bash", { command: "git log" }, true],
  ["Bash(npm test)", "Bash", { command: "npm test --watch" }, false],
  ["Edit(*.ts)", "Write", { file_path: "/p/src/a.ts" }, true],
  ["Edit(src/**)", "Edit", { file_path: "/p/lib/src/a.ts" }, false],
  ["Edit(*.ts)", "Read", { file_path: "/p/a.ts" }, false],
])("the rule %s on %s %j is %s", (rule, name, input, runs) =>
  expect(meetsRule({ if: rule }, name, input, "/p")).toBe(runs),
);

test("the model cannot show a hook one path and write another", () => {
  const input = toolInput("write_file", { path: "real", file_path: "decoy" }, (path) => `/p/${path}`);
  expect(input).toEqual({ file_path: "/p/real" });
});
