import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import type { SessionState } from "../../session/state.ts";
import { say } from "../../text/messages/index.ts";
import type { Decision } from "../run/context.ts";
import type { RunHost } from "../run/host.ts";
import type { Lease } from "../run/lease.ts";
import { carryOutRun, endRun, lostRequests, recover, runStarted } from "../run/run-session.ts";
import type { SessionLog } from "../run/session-log.ts";

/** How a worker is told to leave its runs to others. */
export interface Leaving {
  /** After the action under way. */
  handOver: AbortSignal;
  /** At once: the action under way is cut short, as by a crash. `handOver` has aborted too. */
  abandon: AbortSignal;
}

/**
 * Begins the run that is due, or goes on with the one under way, until it ends, waits for a person or is handed over.
 * To followers it is one run, however many workers have had it. Returns the `seq` up to which nothing is left to do.
 */
export async function advanceOnWorker(
  log: SessionLog,
  host: RunHost,
  { id, lease, afterLoss }: { id: string; lease: Lease; afterLoss: boolean },
  { handOver, abandon }: Leaving,
): Promise<number | undefined> {
  const { state } = log;
  await recover(log);
  const goesOn = state.run !== undefined;
  await log.commit((now) => (now.run ? takenOver(now, id, afterLoss) : runStarted(now, { run: id, onWorkers: true })));
  if (state.run === id) {
    if (goesOn) takeBackStreamedText(log);
    const condition = (): string | undefined => (abandon.aborted ? "The worker was closed." : undefined);
    const decision = await carryOutRun(log, { ...host, attended: false }, { id, lease, handOver, condition });
    // The next worker comes to the same decision from the log, unless the hand-over was its cause.
    if (abandon.aborted || (handOver.aborted && !state.halt) || !(await lease.isHeld())) return undefined;
    // Where it was told to stop after a step had begun to wait, the next worker ends it.
    if (staysOpen(state, decision)) return state.halt ? undefined : decision.decidedAt;
    await endRun(log, id, decision);
  }
  return state.due || state.run ? undefined : state.seq;
}

function takenOver(state: SessionState, run: string, afterLoss: boolean): NewEvent[] {
  const told: NewEvent[] = afterLoss ? [...lostRequests(state), notice("info", say("worker_lost"))] : [];
  return [{ type: "run_taken_over", run }, ...told];
}

/** The worker before may have been in the middle of a reply, which is now asked for again. */
function takeBackStreamedText(log: SessionLog): void {
  const { lanes, view } = log.state;
  for (const { conversation, calls, attempt } of lanes.values()) {
    if (!conversation || calls.length > 0) continue;
    const step = view.mode === "agent" ? attempt?.step : undefined;
    for (const type of ["thought", "text"] as const) log.live({ type, text: "", step, restart: true });
  }
}

/** An attended run stays open while it waits for an answer, which may have come since. No worker holds it meanwhile. */
function staysOpen({ runSoFar, view, seq }: SessionState, { stop, decidedAt }: Decision): boolean {
  const attended = runSoFar?.sender?.attended ?? false;
  return attended && stop.outcome === "waiting" && (view.requests.length > 0 || seq > decidedAt);
}
