import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AgentOptions, Plan } from "waymark";
import { assembleAgent } from "../../src/agent/agent.ts";
import type { CheckRun, Model, ToolSpec } from "../../src/engine/ports.ts";
import { memoized } from "../../src/models/memoized.ts";
import type { Ablation } from "../ablations.ts";
import { attend, underTest } from "../trial.ts";
import { copySolution, type Exercise, instructionsOf, solutionIn } from "./exercises.ts";
import { judge } from "./judge.ts";
import type { Score } from "./results.ts";

const TRIES = 2;
const CHECK = "hidden-tests";
const DETAILS = [
  "Do the task by changing only this step's files. Keep the names of the functions and classes that are there: tests call them. Use the standard library alone.",
  "You can neither see the tests nor run commands. finish runs the tests. If they fail, you get their output and one more try. Where they differ from the task's wording they decide, so mend the code and do not finish as failed.",
].join("\n");

/** A command could read the tests and the answer in the checkout, and the web has both. */
const WITHHELD = ["run_command", "fetch_url"];
const offered = memoized((tools: ToolSpec[]) => tools.filter(({ name }) => !WITHHELD.includes(name)));
const FILES_ONLY: Ablation = {
  request: (request) => ({ ...request, tools: offered(request.tools) }),
  // Under another name, a call that the model makes all the same finds no tool.
  reply: (reply) => ({
    ...reply,
    calls: reply.calls.map((call) => (WITHHELD.includes(call.name) ? { ...call, name: `no_${call.name}` } : call)),
  }),
};

type TrialOptions = Pick<AgentOptions, "maxMoves" | "effort">;

/** Runs one exercise. It rejects, and so leaves no score, where it was aborted or the model or the tests were out of reach. */
export async function runExercise(
  exercise: Exercise,
  model: Model,
  options: TrialOptions,
  stop: AbortSignal,
): Promise<Score> {
  const trouble = new AbortController();
  const signal = AbortSignal.any([trouble.signal, stop]);
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "waymark-eval-")));
  const project = join(folder, "project");
  copySolution(solutionIn(exercise.folder, exercise), project);

  const tries: boolean[] = [];
  async function test(): Promise<CheckRun> {
    if (tries.includes(true)) return { passed: true, output: "" };
    const result = await judge(exercise, solutionIn(project, exercise), signal).catch((error) => {
      trouble.abort(error);
      throw error;
    });
    tries.push(result.passed);
    return result;
  }

  const watched = underTest(model, FILES_ONLY, async () => {}, trouble);
  const env = { ...process.env, WAYMARK_HOME: join(folder, "state") };
  const fixed = { model: model.id, project, env, store: "memory", attended: true, tries: TRIES };
  const agent = assembleAgent({ ...options, ...fixed, checks: { [CHECK]: test } }, () => watched);
  try {
    const session = await agent.createSession();
    await session.send({ type: "import", plan: planFor(exercise) });
    const revision = (await session.view()).plan?.revision ?? 1;
    const { outcome, reason, usage } = await attend(session, session.apply({ revision, signal }));
    signal.throwIfAborted();
    // Aider tests whatever the model leaves, so work that was never finished gets its try too.
    if (tries.length < TRIES) await test();
    return { tries, outcome, reason, input: usage.input, output: usage.output, cost: usage.cost };
  } finally {
    await agent.close();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function planFor(exercise: Exercise): Plan {
  const { name, solution: files } = exercise;
  return {
    title: name,
    task: instructionsOf(exercise),
    notes: "",
    limits: { only: files },
    steps: [{ id: "solve", title: "Write the solution", details: DETAILS, files, check: CHECK, status: "pending" }],
    revision: 1,
    status: "ready",
  };
}
