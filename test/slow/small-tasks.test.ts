import { describe, expect, it } from "vitest";
import { scriptedModel } from "waymark/testing";
import { smallTasks } from "../../eval/small/tasks.ts";
import { runTrial } from "../../eval/trial.ts";
import { createModel } from "../../src/models/index.ts";
import { call, done } from "../support/agents.ts";
import { folder } from "../support/folders.ts";

function trial(task, script) {
  const model = createModel(scriptedModel(script), { env: {}, state: folder() });
  return runTrial(task, model, { plan: "given", ablation: "none", maxMoves: 30 });
}

function callFor({ file, solution }, project) {
  if (solution === null) return call("run_command", { command: `rm ${file}` });
  const content =
    solution.with === undefined ? solution : project[file].replaceAll(solution.replace, () => solution.with);
  return call("write_file", { path: file, content });
}

describe.for(smallTasks())("the task $name", (task) => {
  it("is solved by its reference solution, and fails its check and its hidden tests where nothing is done", async ({
    skip,
  }) => {
    const why = await task.whyNot();
    skip(why !== undefined, why);
    const { steps, project } = task.entry;
    const replies = steps.flatMap((step) => [callFor(step, project), done()]);
    expect(await trial(task, replies)).toMatchObject({ solved: true, outcome: "completed" });
    expect(await trial(task, () => done())).toMatchObject({ outcome: "failed", faults: { length: steps.length } });
  });
});
