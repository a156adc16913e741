import { type Attempt, type SessionState, workOf } from "../session/state.ts";
import { dispatch } from "./calls/dispatch.ts";
import { reportInterruptedCheck } from "./checks/run-check.ts";
import { settleLimits, unsettledWork } from "./consent/beyond-limits.ts";
import { stepToGuide } from "./guided/choice.ts";
import { guidedMove } from "./guided/move.ts";
import { afterClaim, claimAwaitsHooks, dueHooks } from "./hooks/around-turns.ts";
import { move } from "./moves/move.ts";
import { whyNoMove } from "./run/budget.ts";
import { halted, laneIn, type RunContext, type Stop } from "./run/context.ts";
import { complete, nextCheck, runNextCheck } from "./steps/complete.ts";
import { fail, whyFailed } from "./steps/conclude.ts";
import { fallBack, mayFallBack, putBack, withLaneModel } from "./steps/fallback.ts";
import { howStuck, whenStuck } from "./steps/stuck.ts";

/** What happens once an attempt's checks have passed. */
type OnChecksPassed = (run: RunContext, attempt: Attempt) => Promise<Stop | undefined>;

/**
 * The move loop. It works in one lane for as long as `wanted` holds, and until every call has its result. Each pass
 * does the one thing that the log calls for next, so a run can end, or be killed, between any two and another can
 * take over.
 */
export async function moveLoop(
  run: RunContext,
  wanted: (state: SessionState) => boolean,
  onChecksPassed: OnChecksPassed = complete,
): Promise<Stop | undefined> {
  while (laneIn(run).calls.length > 0 || wanted(run.log.state)) {
    const stop = halted(run) ?? (await abortable(withLaneModel(run), (run) => nextAction(run, onChecksPassed)));
    if (stop) return stop;
  }
  return undefined;
}

/** Runs the hooks that are due; else the model's next call; else ends the attempt, if it has come to that; else asks the model. */
async function nextAction(run: RunContext, onChecksPassed: OnChecksPassed): Promise<Stop | undefined> {
  const { attempt, calls } = laneIn(run);
  const hooks = dueHooks(run);
  if (hooks) return hooks();
  if (calls[0]) return dispatch(run, calls[0]);
  if (attempt && run.log.state.view.mode === "agent") {
    const work = workOf(run.log.state, attempt);
    if (work?.fallback?.puttingBack) return putBack(run, attempt, work, work.fallback);
    if (attempt.claim || attempt.tries >= run.tries) return judge(run, attempt, onChecksPassed);
  }
  const stuck = howStuck(laneIn(run));
  if (stuck) return whenStuck(run, stuck);
  const guided = await stepToGuide(run);
  return guided ? guidedMove(run, guided) : (whyNoMove(run) ?? move(run));
}

/** One action towards the record of an attempt that the model has finished, or that is out of tries. */
async function judge(run: RunContext, attempt: Attempt, onChecksPassed: OnChecksPassed): Promise<Stop | undefined> {
  if (attempt.checking) return reportInterruptedCheck(run, attempt.checking);
  if (claimAwaitsHooks(run, attempt)) return afterClaim(run, attempt);
  const beyondLimits = unsettledWork(run);
  if (beyondLimits) return settleLimits(run, beyondLimits);
  if (attempt.claim?.outcome !== "completed")
    return mayFallBack(run, attempt) ? fallBack(run, attempt, whyFailed(attempt)) : fail(run, attempt);
  const check = await nextCheck(run, attempt);
  return check ? runNextCheck(run, attempt, check) : onChecksPassed(run, attempt);
}

/** Gives one action a signal that aborts on an interrupt, or when the mode or the step that it serves has gone. */
async function abortable(
  run: RunContext,
  action: (run: RunContext) => Promise<Stop | undefined>,
): Promise<Stop | undefined> {
  const { state } = run.log;
  const { mode } = state.view;
  const { attempt } = laneIn(run);
  const controller = new AbortController();
  const unsubscribe = run.log.subscribe(() => {
    const stepGone = attempt?.step !== undefined && laneIn(run).attempt !== attempt;
    if (run.signal.aborted || state.view.mode !== mode || stepGone) controller.abort();
  });
  const signal = AbortSignal.any([controller.signal, run.fence.signal]);
  try {
    return await action({ ...run, signal });
  } finally {
    unsubscribe();
  }
}
