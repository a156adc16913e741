import { print, tell, warning } from "../src/cli/output/print.ts";
import { messageOf, WaymarkError } from "../src/text/errors.ts";
import { count } from "../src/text/text.ts";
import { ABLATIONS, type AblationName } from "./ablations.ts";
import { codingTasks } from "./coding.ts";
import { crmTasks } from "./crm.ts";
import { type Flags, readFlags } from "./flags.ts";
import { withModel } from "./model.ts";
import { evaluatePolyglot } from "./polyglot/evaluate.ts";
import { describeResult, report } from "./report.ts";
import { type Conditions, Results } from "./results.ts";
import { smallTasks } from "./small/tasks.ts";
import type { Task } from "./task.ts";
import { runTrial } from "./trial.ts";

interface Trial {
  task: Task;
  conditions: Conditions;
}

/** A task's ablations run one after another, so an evaluation that is stopped early still compares like with like. */
async function trialsFor(tasks: Task[], flags: Flags): Promise<Trial[]> {
  const { model, plan, maxMoves, finishOnly, ablation: ablations = Object.keys(ABLATIONS) as AblationName[] } = flags;
  const runnable: Task[] = [];
  for (const task of tasks.filter(({ name }) => flags.task?.includes(name) ?? !name.startsWith("small-"))) {
    const why = await task.whyNot();
    if (why) tell(warning(`${task.name} is skipped: ${why}.`));
    else runnable.push(task);
  }
  if (runnable.length === 0) throw new WaymarkError("invalid", "None of these tasks can run on this machine.");
  return Array.from({ length: flags.runs }, (_, index) => index + 1).flatMap((run) =>
    runnable.flatMap((task) =>
      ablations.map((ablation) => ({
        task,
        conditions: { model, plan, maxMoves, finishOnly, ablation, task: task.name, run },
      })),
    ),
  );
}

function runAll(trials: Trial[], flags: Flags, results: Results, signal: AbortSignal): Promise<void> {
  return withModel(flags, signal, async (model) => {
    for (const [index, { task, conditions }] of trials.entries()) {
      const result = { ...conditions, ...(await runTrial(task, model, { ...conditions, signal })) };
      results.add(result);
      tell(`${index + 1}/${trials.length} ${describeResult(result)}`);
    }
  });
}

async function evaluate(signal: AbortSignal): Promise<void> {
  const tasks = [...codingTasks(), ...crmTasks(), ...smallTasks()];
  const flags = readFlags(tasks.map(({ name }) => name));
  const trials = await trialsFor(tasks, flags);
  const results = new Results(flags.out);
  const left = trials.filter(({ conditions }) => !results.get(conditions));
  tell(`${count(trials.length, "trial")}, of which ${flags.out} has ${trials.length - left.length}.`);
  try {
    if (left.length > 0) await runAll(left, flags, results, signal);
  } finally {
    const done = trials.flatMap(({ task: { suite }, conditions }) => {
      const result = results.get(conditions);
      return result ? { ...result, suite } : [];
    });
    if (done.length > 0)
      print(`${flags.model}, ${flags.plan} plan, ${done.length} of ${count(trials.length, "trial")}`, ...report(done));
  }
}

const stop = new AbortController();
// npm and tsx pass a Ctrl-C on, so it may arrive more than once.
for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => stop.abort());
try {
  const polyglot = process.argv.some((word) => /^--polyglot(=|$)/.test(word));
  await (polyglot ? evaluatePolyglot : evaluate)(stop.signal);
} catch (error) {
  tell(stop.signal.aborted ? "Stopped. Repeat the command to continue." : messageOf(error));
  process.exitCode = stop.signal.aborted ? 130 : error instanceof WaymarkError ? 2 : 1;
}
