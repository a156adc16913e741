import { askPerson, isAnswer, stopOf } from "../consent/ask.ts";
import type { Model, ModelFailure, ModelHooks } from "../ports.ts";
import { halted, laneIn, type RunContext, type Stop, tellOnce } from "../run/context.ts";

export function modelHooks(run: RunContext): ModelHooks {
  const step = run.log.state.view.mode === "agent" ? laneIn(run).attempt?.step : undefined;
  return {
    signal: run.signal,
    live: (event) => run.log.live(event.type === "text" || event.type === "thought" ? { ...event, step } : event),
    // The error is not lost: a store that fails here also fails the next append, which ends the run.
    notice: (text) => void tellOnce(run, "info", text).catch(() => {}),
  };
}

/** Why a failed request stops the run. After an abort it is the halt in the log, if any; otherwise the loop goes on. */
export function stopFor(run: RunContext, { cause, message }: ModelFailure): Stop | undefined {
  if (cause === "aborted" && run.signal.aborted) return halted(run);
  return { outcome: "failed", reason: message, ...(cause === "settings" && { cause }) };
}

/** Makes the mode's model ready. So is the fallback model, so that a wrong name or key shows before any work is done. */
export async function prepareModel(run: RunContext): Promise<Stop | undefined> {
  const { mode } = run.log.state.view;
  const stop = await prepare(run, run.model(mode));
  if (stop || mode !== "agent" || !run.fallback) return stop;
  const unready = await prepare(run, run.fallback);
  if (unready?.outcome !== "failed") return unready;
  const reason = `The fallback model is not ready. ${unready.reason} To go on without it, add --fallback-model none.`;
  return { ...unready, reason };
}

/** Asks first where the model has to be downloaded. */
async function prepare(run: RunContext, model: Model): Promise<Stop | undefined> {
  const { state } = run.log;
  let result = await model.prepare(modelHooks(run), run.yes);
  if (result.kind === "download") {
    // The key changes with each message, so a user who declined is asked again after their next one.
    const reply = await askPerson(run, `download ${model.id} ${state.dialogue.length}`, result);
    if (!isAnswer(reply)) return stopOf(reply) ?? { outcome: "paused" };
    if (reply.approved) result = await model.prepare(modelHooks(run), true);
  }
  if (result.kind === "failure")
    return stopFor(run, result) ?? (run.signal.aborted ? { outcome: "paused" } : undefined);
  if (result.kind === "ready") return undefined;
  const reason = `${model.id} was not downloaded. Name another model with --model, or set a provider's key.`;
  return { outcome: "failed", reason, cause: "settings" };
}
