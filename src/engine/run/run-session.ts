import pLimit from "p-limit";
import { halt } from "../../session/decide/mode.ts";
import type { NewEvent, VerifyScope } from "../../session/log.ts";
import { MAIN, type SessionState } from "../../session/state.ts";
import { WaymarkError, wordsOf } from "../../text/errors.ts";
import { say, worded } from "../../text/messages/index.ts";
import { newExtraRuns } from "../checks/on-copy.ts";
import { verify } from "../checks/verify.ts";
import { askPerson, isAnswer, stopOf } from "../consent/ask.ts";
import { withdrawRequests, withWithdrawals } from "../consent/withdraw.ts";
import { advance } from "../step-loop.ts";
import type { RunControl, RunResources, Stop } from "./context.ts";
import { stopBecause } from "./context.ts";
import { Fence } from "./fence.ts";
import type { PreparedRun, RunHost } from "./host.ts";
import { type Lease, refuseIfSuspended, takeLease } from "./lease.ts";
import { lockProject } from "./project-lock.ts";
import type { SessionLog } from "./session-log.ts";

const RETRY_MS = 25;
const TAKEN_OVER = say("session_lost");

function sessionLease(log: SessionLog): string {
  return `session ${log.id}`;
}

/** Runs the session while a run is called for, unless another process has it. `quit` interrupts only a run made here. */
export async function runSession(log: SessionLog, host: RunHost, quit: AbortSignal): Promise<void> {
  const { state } = log;
  while (state.due && !state.run) {
    if (quit.aborted) return log.commit((now) => (now.run ? [] : halt(now, "interrupted")));
    const id = host.newId();
    const lease = await takeLease(log, sessionLease(log), id);
    // Whoever holds the lease without a run is about to start one or to release it, so the wait is short.
    if (lease) await runOnce(log, host, id, lease, quit).finally(lease.release);
    else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    await log.refresh();
  }
}

/** A command for a run that is suspended would wait without end. */
export async function requireResponsive(log: SessionLog): Promise<void> {
  if (log.state.run) await refuseIfSuspended(log, sessionLease(log), say("session_held"));
}

/** Ends a run whose process is gone, so that the session can be resumed. */
export async function recover(log: SessionLog): Promise<void> {
  await log.refresh();
  const { run } = log.state;
  if (!run || (await log.store.holder(sessionLease(log))) === run) return;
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
function lostRequests({ view, lanes }: SessionState): NewEvent[] {
  if (!view.usage.cost || view.verifying) return [];
  const waited = [...lanes.values()].filter(
    ({ conversation, calls, attempt }) => conversation && calls.length === 0 && !attempt?.claim,
  );
  return waited.map(({ attempt }) => ({ type: "usage_unreported", step: attempt?.step }));
}

async function runOnce(log: SessionLog, host: RunHost, id: string, lease: Lease, quit: AbortSignal): Promise<void> {
  let scope: VerifyScope | undefined;
  await log.commit((now): NewEvent[] => {
    scope = now.verifyDue;
    if (!now.due || now.run) return [];
    return [{ type: "run_started", mode: now.view.mode, ...(scope && { verifying: true }), inner: { run: id } }];
  });
  if (log.state.run !== id) return;
  const fence = new Fence();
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
    const run = { log, lane: MAIN, signal, fence, attended: host.attended, commit, newId: host.newId };
    const { stop, decidedAt } = await work(run, host, scope);
    await log.commit((now): NewEvent[] => {
      // A command that arrived after the run chose to stop needs a new run.
      const again = now.wokenAt > decidedAt && !now.halt;
      return now.run === id ? [{ type: "run_ended", ...stop, inner: { again } }] : [];
    });
  } finally {
    unwatch();
  }
}

/** A signal that aborts when the run is interrupted, or may change nothing more. */
function watchForInterrupt(
  log: SessionLog,
  id: string,
  quit: AbortSignal,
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
  if (quit.aborted) interrupt();
  quit.addEventListener("abort", interrupt);
  return {
    signal: controller.signal,
    unwatch(): void {
      unsubscribe();
      quit.removeEventListener("abort", interrupt);
    },
  };
}

/** Whatever goes wrong, the run ends with a stated outcome, and only after its processes have. */
async function work(
  run: RunControl,
  host: RunHost,
  scope: VerifyScope | undefined,
): Promise<{ stop: Stop; decidedAt: number }> {
  const { log, fence } = run;
  const held: { resources?: RunResources; project?: Lease } = {};
  // A run that only verifies takes up no command that comes meanwhile.
  const began = scope && log.state.runStartedAt;
  const decided = (stop: Stop): { stop: Stop; decidedAt: number } => ({ stop, decidedAt: began ?? log.state.seq });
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
    const spent = { since: log.now(), moves: 0, usageBefore: log.state.view.usage };
    const context = {
      ...run,
      ...resources,
      spent,
      once: new Set<string>(),
      extraRuns: newExtraRuns(),
      background: {},
      oneAtATime: pLimit(1),
      lockProject: takeProject,
    };
    const stop = await (scope ? verify(context, scope) : advance(context));
    return decided(stop.outcome === "failed" ? ((await fencedOff(fence)) ?? stop) : stop);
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
