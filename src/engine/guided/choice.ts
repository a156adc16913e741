import type { NewEvent } from "../../session/log.ts";
import { type Attempt, stepOf, workOf } from "../../session/state.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { laneIn, type RunContext, tellOnce } from "../run/context.ts";
import { type GuidedStep, guidedStep } from "./files.ts";

// Whether a step is guided.

const SMALL_MODEL = 3e9;

/** The lane's step, if its next move is to be a guided one. */
export async function stepToGuide(run: RunContext): Promise<GuidedStep | undefined> {
  const { attempt } = laneIn(run);
  if (run.guided === false || !run.workspace || !attempt || run.log.state.view.mode !== "agent") return undefined;
  const isUnderWay = attempt.guided?.model === run.model("agent").id;
  const because = isUnderWay ? undefined : await reasonToGuide(run, attempt);
  if (!isUnderWay && !because) return undefined;
  const step = await guidedStep(run, attempt);
  if (typeof step === "string") {
    const title = stepOf(run.log.state, attempt.step)?.title;
    const what = title ? say("the_step", { title }) : say("the_task");
    await tellOnce(run, "info", say("not_guided", { what, why: step }));
    return undefined;
  }
  if (because) await begin(run, attempt, because);
  return step;
}

/** For a model that is stuck: goes over to guided moves where that may help, and returns whether it did. */
export async function guideStuckModel(run: RunContext): Promise<boolean> {
  const { attempt } = laneIn(run);
  const model = run.model("agent");
  if (run.guided === false || model.wire !== "schema" || !attempt || attempt.guided?.model === model.id) return false;
  if (typeof (await guidedStep(run, attempt)) === "string") return false;
  await begin(run, attempt, say("guided_as_stuck", { model: model.id }));
  return true;
}

export async function isSmall(run: RunContext): Promise<boolean> {
  return ((await run.model("agent").parameters?.()) ?? SMALL_MODEL) < SMALL_MODEL;
}

async function reasonToGuide(run: RunContext, attempt: Attempt): Promise<Words | undefined> {
  // The fallback model is there because it can do more.
  if (run.guided && !workOf(run.log.state, attempt)?.fallback) return say("guided_as_asked");
  // Asking a server for the size takes a request, which a task with no plan can do without.
  return attempt.step && (await isSmall(run)) ? say("guided_as_small", { model: run.model("agent").id }) : undefined;
}

async function begin(run: RunContext, attempt: Attempt, because: Words): Promise<void> {
  await tellOnce(run, "info", say("guided", { why: because }));
  const started: NewEvent = { type: "guided_started", lane: run.lane, model: run.model("agent").id };
  await run.commit(() => (laneIn(run).attempt === attempt ? [started] : []));
}
