import { askPerson, isAnswer, stopOf } from "../consent/ask.ts";
import type { ModelFailure, ModelHooks } from "../ports.ts";
import { halted, laneIn, type RunContext, type Stop, tellOnce } from "../run/context.ts";

export function modelHooks(run: RunContext): ModelHooks {
  const step = run.log.state.view.mode === "agent" ? laneIn(run).attempt?.step : undefined;
  return {
    signal: run.signal,
    live: (event) => run.log.live(event.type === "text" ? { ...event, step } : event),
    // The error is not lost: a store that fails here also fails the next append, which ends the run.
    notice: (text) => void tellOnce(run, "info", text).catch(() => {}),
  };
}

/** Why a failed request stops the run. After an abort it is the halt in the log, if any; otherwise the loop goes on. */
export function stopFor(run: RunContext, { cause, message }: ModelFailure): Stop | undefined {
  if (cause === "aborted" && run.signal.aborted) return halted(run);
  return { outcome: "failed", reason: message, ...(cause === "settings" && { cause }) };
}

/** Makes the mode's model ready, asking first where it has to be downloaded. */
export async function prepareModel(run: RunContext): Promise<Stop | undefined> {
  const { state } = run.log;
  const model = run.model(state.view.mode);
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
