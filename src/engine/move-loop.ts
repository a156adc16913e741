import type { Attempt, SessionState } from "../session/state.ts";
import { whyNoMove } from "./budget.ts";
import { reportInterruptedCheck, runCheck } from "./check.ts";
import { complete, fail, nextCheck } from "./conclude.ts";
import { dispatch } from "./dispatch.ts";
import { settleLimits, unsettledWork } from "./limits.ts";
import { move } from "./move.ts";
import { halted, laneIn, type Run, type Stop } from "./run.ts";

/** What happens once an attempt's checks have passed. */
type Ending = (run: Run, attempt: Attempt) => Promise<Stop | undefined>;

/**
 * The move loop. It works in one lane for as long as `wanted` holds. Each turn of it does the one thing that the log
 * calls for next, so a run can end, or be killed, between any two and another can take over.
 */
export async function moveLoop(
  run: Run,
  wanted: (state: SessionState) => boolean,
  whenProved: Ending = complete,
): Promise<Stop | undefined> {
  for (;;) {
    const [call] = laneIn(run).calls;
    if (!call && !wanted(run.journal.state)) return undefined;
    const stop =
      halted(run) ??
      (await abortable(run, (action) => (call ? dispatch(action, call) : nextAction(action, whenProved))));
    if (stop) return stop;
  }
}

async function nextAction(run: Run, whenProved: Ending): Promise<Stop | undefined> {
  const { attempt } = laneIn(run);
  if (!attempt || run.journal.state.view.mode !== "agent") return whyNoMove(run) ?? move(run);
  if (attempt.checking) return reportInterruptedCheck(run, attempt.checking);
  const outOfTries = attempt.tries >= run.tries;
  if (!attempt.claim && !outOfTries) return whyNoMove(run) ?? move(run);

  const beyondLimits = unsettledWork(run);
  if (beyondLimits) return settleLimits(run, beyondLimits);
  if (outOfTries || attempt.claim?.outcome === "failed") return fail(run, attempt);
  const check = await nextCheck(run, attempt);
  return check ? runCheck(run, attempt, check) : whenProved(run, attempt);
}

/** Gives one action a signal that aborts on an interrupt, or when the mode or the step that it serves has gone. */
async function abortable(run: Run, action: (run: Run) => Promise<Stop | undefined>): Promise<Stop | undefined> {
  const { state } = run.journal;
  const { mode } = state.view;
  const { attempt } = laneIn(run);
  const controller = new AbortController();
  const unsubscribe = run.journal.subscribe(() => {
    const gone = attempt?.step !== undefined && laneIn(run).attempt !== attempt;
    if (state.halt === "interrupted" || state.view.mode !== mode || gone || run.signal.aborted) controller.abort();
  });
  try {
    return await action({ ...run, signal: controller.signal });
  } finally {
    unsubscribe();
  }
}
