import fs from "node:fs";
import { join } from "node:path";
import { scriptedModel } from "waymark/testing";
import { codingTasks, filesIn, TASKS_FOLDER } from "../../eval/coding.ts";
import { crmTasks } from "../../eval/crm.ts";
import { runTrial } from "../../eval/trial.ts";
import { createModel } from "../../src/models/index.ts";
import { call, done, together } from "./agents.ts";
import { folder } from "./folders.ts";

export const TASKS = new Map([...codingTasks(), ...crmTasks()].map((task) => [task.name, task]));

export async function skipUnlessRunnable(name, { skip }) {
  const why = await TASKS.get(name).whyNot();
  skip(why !== undefined, why);
}

/** One trial of the evaluation, with a scripted model. The score comes with the model's `requests`. */
export async function trial(name, script, options = {}) {
  const scripted = scriptedModel(script);
  const model = createModel(scripted, { env: {}, state: folder() });
  const score = await runTrial(TASKS.get(name), model, { plan: "given", ablation: "none", maxMoves: 30, ...options });
  return { ...score, requests: scripted.requests };
}

/** One reply that writes a coding task's reference solution. */
export function solution(name) {
  const files = [...filesIn(join(TASKS_FOLDER, name, "solution"))];
  return together(...files.map(([path, content]) => call("write_file", { path, content })));
}

/** The amendment that a task with a surprise calls for. */
export function amendment(name) {
  const file = join(TASKS_FOLDER, name, "amendment.json");
  return fs.existsSync(file) ? call("update_plan", JSON.parse(fs.readFileSync(file, "utf8"))) : undefined;
}

/** A script that makes these replies, and from then on only says that it is done. */
export function thenDone(...replies) {
  const left = replies.filter(Boolean);
  return () => left.shift() ?? done();
}
