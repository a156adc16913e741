import { join } from "node:path";
import { expect, it } from "vitest";
import { scriptedModel } from "waymark/testing";
import { call, done, together } from "../../test/support/agents.ts";
import { folder } from "../../test/support/folders.ts";
import { openModel } from "../../test/support/model-port.ts";
import { exercisesIn } from "./exercises.ts";
import { report } from "./results.ts";
import { runExercise } from "./trial.ts";

const FILES = {
  ".docs/instructions.md": "Double a number.",
  ".meta/config.json": JSON.stringify({ files: { solution: ["double.js"], test: ["double.spec.js"] } }),
  "double.js": "export const double = () => 0;\n",
  "double.spec.js": `import { double } from "./double";
test("nothing", () => expect(double(0)).toBe(0));
xtest("twenty-one", () => expect(double(21)).toBe(42));
`,
};

it("hides the tests, runs them all, and gives a second try with their output", async () => {
  const inExercise = ([path, text]) => [join("javascript/exercises/practice/double", path), text];
  const [exercise] = exercisesIn(folder(Object.fromEntries(Object.entries(FILES).map(inExercise))));
  const script = scriptedModel([
    call("run_command", { command: `cat ${exercise.folder}/double.spec.js` }),
    done(),
    together(call("write_file", { path: "double.js", content: "export const double = (n) => 2 * n;\n" }), done()),
  ]);
  const score = await runExercise(exercise, openModel(script).model, {}, new AbortController().signal);
  expect(score).toMatchObject({ tries: [false, true], outcome: "completed" });
  const [first, second, third] = script.requests;
  expect(first.text).toMatch(/Double a number.*export const double = \(\) => 0/s);
  expect(first.tools.map(({ name }) => name)).not.toContain("run_command");
  expect(second.messages.at(-1).text).toMatch(/^There is no tool/);
  expect(third.text).toContain("twenty-one");
});

it("sums each language, and gives no cost where a part of it is unknown", () => {
  const result = (exercise, tries, cost?) => ({ exercise, tries, cost, input: 10, output: 1 });
  const rows = report([result("go/a", [true], 0.25), result("go/b", [false, true], 0.5), result("rust/a", [false])]);
  expect(rows.slice(1).map((row) => row.trim().split(/ {2,}/))).toEqual([
    ["go", "2", "1 (50.0%)", "2 (100.0%)", "20", "2", "$0.75"],
    ["rust", "1", "0 (0.0%)", "0 (0.0%)", "10", "1", "unknown"],
    ["all", "3", "1 (33.3%)", "2 (66.7%)", "30", "3", "unknown"],
  ]);
});

it("refuses a folder that is no checkout", () => {
  expect(() => exercisesIn(folder())).toThrow(/has no exercises/);
});
