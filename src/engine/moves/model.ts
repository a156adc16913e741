import { say, worded, wordsIn } from "../../text/messages/index.ts";
import { askPerson, isAnswer, stopOf } from "../consent/ask.ts";
import type { Model, ModelFailure, ModelHooks } from "../ports.ts";
import { halted, laneIn, type RunContext, type Stop, stopBecause, tellOnce } from "../run/context.ts";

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
export function stopFor(run: RunContext, failure: ModelFailure): Stop | undefined {
  const { cause } = failure;
  if (cause === "aborted" && run.signal.aborted) return halted(run);
  return stopBecause("failed", wordsIn(failure, "message"), cause === "settings" ? cause : undefined);
}

/** Makes the mode's model ready. So is the fallback model, so that a wrong name or key shows before any work is done. */
export async function prepareModel(run: RunContext): Promise<Stop | undefined> {
  const { mode } = run.log.state.view;
  const stop = await prepare(run, run.model(mode));
  if (stop || mode !== "agent" || !run.fallback) return stop;
  const unready = await prepare(run, run.fallback);
  if (unready?.outcome !== "failed") return unready;
  const reason = say("fallback_not_ready", { why: wordsIn(unready, "reason") });
  return { ...unready, ...worded("reason", reason) };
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
  const reason = say("model_not_downloaded", { model: model.id });
  return stopBecause("failed", reason, "settings");
}
