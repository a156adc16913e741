import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Edit, Plan, Run, RunResult, Session } from "waymark";
import { assembleAgent } from "../src/agent/agent.ts";
import type { Model } from "../src/engine/ports.ts";
import { ABLATIONS, type Ablation, finishOnly } from "./ablations.ts";
import { Referee } from "./referee.ts";
import type { Conditions, Score } from "./results.ts";
import type { MakeAgent, Task } from "./task.ts";

const GO_ON = "Use your own judgement, and publish the plan.";

type TrialOptions = Pick<Conditions, "plan" | "ablation" | "maxMoves" | "finishOnly"> & { signal?: AbortSignal };

/** Runs one task once. It rejects, and so leaves no score, where it was aborted or the model could not be reached. */
export async function runTrial(task: Task, model: Model, options: TrialOptions): Promise<Score> {
  const ablation: Ablation = options.finishOnly ? finishOnly(ABLATIONS[options.ablation]) : ABLATIONS[options.ablation];
  const trouble = new AbortController();
  const signal = AbortSignal.any([trouble.signal, options.signal ?? trouble.signal]);
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "waymark-eval-")));
  const watched = underTest(model, ablation, () => referee.catchUp(), trouble);
  const env = { ...process.env, WAYMARK_HOME: join(folder, "state") };
  const fixed = { model: model.id, maxMoves: options.maxMoves, env, store: "memory", yes: true, attended: true };
  // Guided steps have no tools, brief or look-ahead to take away, so they would hide what these switches do.
  const guided = options.finishOnly || options.ablation !== "none" ? false : undefined;
  const makeAgent: MakeAgent = (given) => assembleAgent({ ...given, ...fixed, guided }, () => watched);

  const arena = await task.open(makeAgent, folder);
  const session = await arena.agent.createSession();
  const referee = new Referee(session, arena, options.plan === "given" ? task.plan.steps.map(({ id }) => id) : []);
  try {
    if (options.plan === "given") await session.send({ type: "import", plan: task.plan });
    else await makePlan(session, task.plan.task, signal);
    await applyPlan(session, ablation, signal);
    signal.throwIfAborted();
    await referee.catchUp();
    const { outcome = "failed", reason, usage } = await session.view();
    const [faults, brokenLimits] = [await arena.faults(), arena.brokenLimits()];
    const solved = faults.length + brokenLimits.length === 0;
    return { solved, outcome, reason, faults, brokenLimits, ...referee.tally, tokens: usage.input + usage.output };
  } finally {
    await arena.close();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The model as one trial sees it. It outlives the trial, since it may hold loaded weights. */
export function underTest(
  model: Model,
  ablation: Ablation,
  before: () => Promise<void>,
  trouble: AbortController,
): Model {
  return {
    id: model.id,
    get window(): number {
      return model.window;
    },
    lookUp: model.lookUp?.bind(model),
    get wire(): Model["wire"] {
      return model.wire;
    },
    parameters: async () => model.parameters?.(),
    prepare: (hooks) => model.prepare(hooks, false),
    async reply(request, hooks): ReturnType<Model["reply"]> {
      await before().catch((error) => trouble.abort(error));
      const reply = await model.reply(ablation.request?.(request) ?? request, hooks);
      if (reply.kind === "reply") return ablation.reply?.(reply) ?? reply;
      if (reply.cause === "settings" || reply.cause === "unavailable") trouble.abort(new Error(reply.message));
      return reply;
    },
    close: async () => {},
  };
}

async function makePlan(session: Session, task: string, signal: AbortSignal): Promise<void> {
  const { outcome } = await attend(session, session.plan(task, { signal }));
  if (outcome === "waiting") await attend(session, session.plan(GO_ON, { signal }));
}

async function applyPlan(session: Session, ablation: Ablation, signal: AbortSignal): Promise<void> {
  const { plan } = await session.view();
  if (!plan) return;
  const edits = [...keepInSandbox(plan), ...(ablation.edits?.(plan) ?? [])];
  if (edits.length > 0) await session.send({ type: "edit", revision: plan.revision, edits });
  const { revision } = (await session.view()).plan ?? plan;
  await attend(session, session.apply({ revision, signal }));
}

/** To start a plan is to grant what it lists under `outside`, and nobody has read this one. */
function keepInSandbox({ limits: { outside, ...limits } }: Plan): Edit[] {
  return outside?.length ? [{ type: "describe", limits }] : [];
}

/** Plays a user who answers no question and allows nothing. */
export async function attend(session: Session, run: Run): Promise<RunResult> {
  for await (const event of run)
    if (event.type === "request") await session.send({ type: "answer", request: event.request.id, approved: false });
  return run.result;
}
