import pLimit from "p-limit";
import { halt } from "../../session/decide/mode.ts";
import type { EventOf, NewEvent } from "../../session/log.ts";
import { MAIN, type SessionState } from "../../session/state.ts";
import { WaymarkError, wordsOf } from "../../text/errors.ts";
import { say, worded } from "../../text/messages/index.ts";
import { newExtraRuns } from "../checks/on-copy.ts";
import { verify } from "../checks/verify.ts";
import { askPerson, isAnswer, stopOf } from "../consent/ask.ts";
import { withdrawRequests, withWithdrawals } from "../consent/withdraw.ts";
import { advance } from "../step-loop.ts";
import { sessionLease } from "../store-port.ts";
import { spentSoFar } from "./budget.ts";
import { type Decision, type RunControl, type RunResources, type Stop, stopBecause } from "./context.ts";
import { type Condition, Fence } from "./fence.ts";
import type { PreparedRun, RunHost } from "./host.ts";
import { type Lease, refuseIfSuspended, takeLease } from "./lease.ts";
import { lockProject } from "./project-lock.ts";
import type { SessionLog } from "./session-log.ts";

const RETRY_MS = 25;
const TAKEN_OVER = say("session_lost");

/** Runs the session while a run is called for, unless another process has it. `quit` interrupts only a run made here. */
export async function runSession(log: SessionLog, host: RunHost, quit: AbortSignal): Promise<void> {
  const { state } = log;
  while (state.due && !state.run) {
    if (quit.aborted) return log.commit((now) => (now.run ? [] : halt(now, "interrupted")));
    const id = host.newId();
    const lease = await takeLease(log, sessionLease(log.id), id);
    // Whoever holds the lease without a run is about to start one or to release it, so the wait is short.
    if (lease) await runOnce(log, host, id, lease, quit).finally(lease.release);
    else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    await log.refresh();
  }
}

/** Whether a run is under way that ends with its process. One on workers goes on elsewhere. */
export function runsInOneProcess({ runSoFar }: SessionState): boolean {
  return runSoFar?.onWorkers === false;
}

/** A command for a run that is suspended would wait without end. */
export async function requireResponsive(log: SessionLog): Promise<void> {
  if (runsInOneProcess(log.state)) await refuseIfSuspended(log, sessionLease(log.id), say("session_held"));
}

/** Ends a run whose process is gone, so that the session can be resumed. */
export async function recover(log: SessionLog): Promise<void> {
  await log.refresh();
  const { run } = log.state;
  if (!runsInOneProcess(log.state) || (await log.store.holder(sessionLease(log.id))) === run) return;
  const reason = say("process_ended");
  await log.commit((state): NewEvent[] =>
    state.run === run
      ? [
          ...lostRequests(state),
          { type: "run_ended", outcome: "interrupted", ...worded("reason", reason), inner: { again: false } },
        ]
      : [],
  );
}

/** A lane that had no call or check under way may have been waiting for a reply, whose cost is then not known. */
export function lostRequests({ view, lanes }: SessionState): NewEvent[] {
  if (!view.usage.cost || view.verifying) return [];
  const waited = [...lanes.values()].filter(
    ({ conversation, calls, attempt }) => conversation && calls.length === 0 && !attempt?.claim,
  );
  return waited.map(({ attempt }) => ({ type: "usage_unreported", step: attempt?.step }));
}

async function runOnce(log: SessionLog, host: RunHost, id: string, lease: Lease, quit: AbortSignal): Promise<void> {
  await log.commit((now) => runStarted(now, { run: id }));
  if (log.state.run === id) await endRun(log, id, await carryOutRun(log, host, { id, lease, quit }));
}

/** Nothing, unless a run is due and none is under way. */
export function runStarted(
  { due, run, view, verifyDue }: SessionState,
  inner: EventOf<"run_started">["inner"],
): NewEvent[] {
  return due && !run ? [{ type: "run_started", mode: view.mode, ...(verifyDue && { verifying: true }), inner }] : [];
}

export function endRun(log: SessionLog, id: string, { stop, decidedAt }: Decision): Promise<void> {
  return log.commit((now): NewEvent[] => {
    // A command that arrived after the run chose to stop needs a new run.
    const again = now.wokenAt > decidedAt && !now.halt;
    return now.run === id ? [{ type: "run_ended", ...stop, inner: { again } }] : [];
  });
}

/** How this process holds the run under way. */
interface Hold {
  id: string;
  lease: Lease;
  /** Interrupts the run. */
  quit?: AbortSignal;
  handOver?: AbortSignal;
  /** A further condition of the fence. */
  condition?: Condition;
}

/** Works on the run under way until it stops. Its end is for the caller to store. */
export async function carryOutRun(log: SessionLog, host: RunHost, hold: Hold): Promise<Decision> {
  const { id, lease, quit, handOver, condition } = hold;
  const fence = new Fence();
  if (condition) fence.require(condition);
  fence.require(async () => ((await lease.isHeld()) && log.state.run === id ? undefined : TAKEN_OVER));
  const { signal, unwatch } = watchForInterrupt(log, id, quit, fence);
  const commit: RunControl["commit"] = async (build) => {
    await fence.confirm();
    return log.commit((now) => {
      if (now.run !== id) throw new WaymarkError("refused", TAKEN_OVER);
      return withWithdrawals(now, Array.isArray(build) ? build : build(now));
    });
  };
  try {
    const run = { log, lane: MAIN, signal, fence, handOver, attended: host.attended, commit, newId: host.newId };
    return await work(run, host);
  } finally {
    unwatch();
  }
}

/** A signal that aborts when the run is interrupted, or may change nothing more. */
function watchForInterrupt(
  log: SessionLog,
  id: string,
  quit: AbortSignal | undefined,
  fence: Fence,
): { signal: AbortSignal; unwatch(): void } {
  const controller = new AbortController();
  const look = (): void => {
    if (log.state.halt === "interrupted") controller.abort();
  };
  fence.signal.addEventListener("abort", () => controller.abort());
  // The error is not lost: a store that fails here also fails the run's next append.
  const interrupt = (): void =>
    void log.commit((now) => (now.run === id ? halt(now, "interrupted") : [])).catch(() => {});
  const unsubscribe = log.subscribe(look);
  look();
  if (quit?.aborted) interrupt();
  quit?.addEventListener("abort", interrupt);
  return {
    signal: controller.signal,
    unwatch(): void {
      unsubscribe();
      quit?.removeEventListener("abort", interrupt);
    },
  };
}

/** Whatever goes wrong, the run ends with a stated outcome, and only after its processes have. */
async function work(run: RunControl, host: RunHost): Promise<Decision> {
  const { log, fence } = run;
  const scope = log.state.runSoFar?.verify;
  const held: { resources?: RunResources; project?: Lease } = {};
  // A run that only verifies takes up no command that comes meanwhile.
  const began = scope && log.state.runStartedAt;
  const decided = (stop: Stop): Decision => ({ stop, decidedAt: began ?? log.state.seq });
  const guard = (): Promise<void> => log.refresh().then(() => fence.confirm());
  const takeProject = async (): Promise<Stop | undefined> => {
    if (held.project) return undefined;
    const taken = await lockProject(log, host, fence).catch(asPause);
    if (taken && "outcome" in taken) return taken;
    held.project = taken;
    return undefined;
  };
  try {
    fence.require(host.watchProject());
    await fence.confirm();
    const prepared = await host.prepareRun(log.id);
    const trusted = scope ? false : await askForTrust(run, prepared);
    if (typeof trusted !== "boolean") return decided(trusted);
    const { resources, events } = await prepared.open({ state: log.state, trusted, signal: run.signal, guard });
    held.resources = resources;
    if (!scope) await run.commit((state) => [...events, ...withdrawRequests(state, "trust")]);
    const context = {
      ...run,
      ...resources,
      spent: spentSoFar(log),
      once: new Set<string>(),
      extraRuns: newExtraRuns(),
      background: {},
      oneAtATime: pLimit(1),
      lockProject: takeProject,
    };
    const { stop, decidedAt } = scope ? decided(await verify(context, scope)) : await advance(context);
    return { stop: stop.outcome === "failed" ? ((await fencedOff(fence)) ?? stop) : stop, decidedAt };
  } catch (error) {
    const fenced = await fencedOff(fence);
    if (fenced) return decided(fenced);
    const settings = error instanceof WaymarkError && error.code === "invalid";
    return decided(stopBecause("failed", wordsOf(error), settings ? "settings" : undefined));
  } finally {
    fence.close();
    await held.resources?.close().catch(() => {});
    await held.project?.release();
  }
}

/** A lost lease or folder can first show as any other failure, and is the cause to name. */
async function fencedOff(fence: Fence): Promise<Stop | undefined> {
  await fence.confirm().catch(() => {});
  return fence.reason === undefined ? undefined : stopBecause("failed", fence.reason);
}

/** Whether the user trusts the settings that need it, or why the run stops without an answer. */
async function askForTrust(run: RunControl, { warnings, trust }: PreparedRun): Promise<boolean | Stop> {
  await run.commit(warnings.map((text) => ({ type: "notice", level: "warning", text })));
  if (!trust) return false;
  const reply = await askPerson(run, trust.key, trust.request);
  return isAnswer(reply) ? reply.approved : (stopOf(reply) ?? { outcome: "paused" });
}

function asPause(error: unknown): Stop {
  if (error instanceof WaymarkError) return stopBecause("paused", wordsOf(error));
  throw error;
}
