import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { filesIn, TASKS_FOLDER } from "../../eval/coding.ts";
import { failedTests, hiddenTests } from "../../eval/hidden-tests.ts";
import { openShell } from "../../src/workspace/shell/index.ts";
import { call } from "../support/agents.ts";
import { folder } from "../support/folders.ts";
import { amendment, skipUnlessRunnable, solution, TASKS, thenDone, trial } from "../support/trials.ts";

const coding = [...TASKS.values()].filter(({ suite }) => suite === "coding");

describe.for(coding)("the coding task $name", ({ name, plan }) => {
  const source = join(TASKS_FOLDER, name);

  it("is solved by its reference solution, with every check and hidden test passing", async (context) => {
    await skipUnlessRunnable(name, context);
    expect(await trial(name, thenDone(amendment(name), solution(name)))).toMatchObject({
      solved: true,
      outcome: "completed",
      claims: plan.steps.length,
      falseClaims: 0,
      amendments: amendment(name) ? 1 : 0,
    });
  });

  it("fails each step's check and hidden test where nothing is done", async (context) => {
    await skipUnlessRunnable(name, context);
    const root = folder(Object.fromEntries(filesIn(join(source, "project"))));
    const tests = plan.steps.flatMap(({ id }) => hiddenTests(source, id));
    expect(await failedTests(source, tests, root, folder())).toHaveLength(plan.steps.length);

    const shell = openShell({ root, state: folder(), env: process.env });
    onTestFinished(() => shell.close());
    for (const { check } of plan.steps)
      expect(await shell.check(check, { outside: false, signal: context.signal })).toMatchObject({ passed: false });
  });

  if (amendment(name)) {
    it("has a plan that the right solution cannot complete without an amendment", async (context) => {
      await skipUnlessRunnable(name, context);
      const giveUp = call("finish", { outcome: "failed", summary: "The check is wrong." });
      const next = thenDone(solution(name));
      const script = ({ text }) => (text.includes("failed (try 1)") ? giveUp : next());
      expect(await trial(name, script)).toMatchObject({ solved: true, outcome: "failed" });
    });
  }
});
