import type { LogEvent } from "../log.ts";
import type { SessionState } from "../state.ts";
import { roundCost } from "../usage.ts";

/** Call it before the event is routed: a run's start takes its scope from what was due. */
export function foldRunSoFar(state: SessionState, event: LogEvent): void {
  const { runSoFar: run, view, sender, verifyDue: verify } = state;
  if (event.type === "run_started") {
    const onWorkers = event.inner.onWorkers ?? false;
    state.runSoFar = { onWorkers, sender, verify, since: event.at, moves: 0, usageBefore: view.usage, cost: 0 };
  }
  if (event.type === "run_ended") state.runSoFar = undefined;
  if (!run || event.type !== "move") return;
  run.moves++;
  run.cost = roundCost(run.cost + (event.usage.cost ?? 0));
  if (event.step !== undefined) run.steps ??= view.plan?.steps.length;
}
