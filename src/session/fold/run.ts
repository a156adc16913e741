import type { LogEvent } from "../log.ts";
import type { SessionState } from "../state.ts";
import { roundCost } from "../usage.ts";

/** Call it before the event is routed: a run's start takes its scope from what was due. */
export function foldRunSoFar(state: SessionState, event: LogEvent): void {
  const { runSoFar: run, view, sender, verifyDue: verify } = state;
  if (event.type === "run_started") {
    const onWorkers = event.inner.onWorkers ?? false;
    const spent = { since: event.at, waited: 0, moves: 0, usageBefore: view.usage, cost: 0 };
    state.runSoFar = { onWorkers, sender, verify, ...spent };
  }
  if (event.type === "run_ended") state.runSoFar = undefined;
  if (!run || event.type !== "move") return;
  run.moves++;
  run.cost = roundCost(run.cost + (event.usage.cost ?? 0));
  if (event.usage.cost === undefined && !event.stopped) run.unpricedBy = view.model;
  if (event.step !== undefined) run.steps ??= view.plan?.steps.length;
}

/** Call it after the event is routed. A lane asks one thing at a time, so all wait where each has a request open. */
export function foldWaiting({ runSoFar: run, view, lanes }: SessionState, { at }: LogEvent): void {
  if (!run) return;
  run.waited += Math.max(0, at - (run.waitingSince ?? at));
  const open = view.requests.length;
  const allWait = open > 0 && open >= [...lanes.values()].filter(({ attempt }) => attempt).length;
  run.waitingSince = allWait ? at : undefined;
}
