import { halt } from "../../session/decide/mode.ts";
import type { NewEvent } from "../../session/log.ts";
import { MAIN } from "../../session/state.ts";
import { messageOf, WaymarkError } from "../../text/errors.ts";
import { askPerson, isAnswer, stopOf } from "../consent/ask.ts";
import { withdrawRequests, withWithdrawals } from "../consent/withdraw.ts";
import { advance } from "../step-loop.ts";
import type { RunControl, RunResources, Stop } from "./context.ts";
import type { PreparedRun, RunHost } from "./host.ts";
import { type Lease, takeLease } from "./lease.ts";
import type { SessionLog } from "./session-log.ts";

const RETRY_MS = 25;

function sessionLease(log: SessionLog): string {
  return `session ${log.id}`;
}

/** Runs the session while a run is called for, unless another process has it. `quit` interrupts only a run made here. */
export async function runSession(log: SessionLog, host: RunHost, quit: AbortSignal): Promise<void> {
  const { state } = log;
  while (state.due && !state.run) {
    if (quit.aborted) return log.commit((now) => (now.run ? [] : halt(now, "interrupted")));
    const id = host.newId();
    const lease = await takeLease(log.store, sessionLease(log), id);
    // Whoever holds the lease without a run is about to start one or to release it, so the wait is short.
    if (lease) await runOnce(log, host, id, quit).finally(lease.release);
    else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    await log.refresh();
  }
}

/** Ends a run whose process is gone, so that the session can be resumed. */
export async function recover(log: SessionLog): Promise<void> {
  await log.refresh();
  const { run } = log.state;
  if (!run || (await log.store.holder(sessionLease(log))) === run) return;
  const reason = "The process that ran this session ended unexpectedly.";
  await log.commit((state): NewEvent[] =>
    state.run === run ? [{ type: "run_ended", outcome: "interrupted", reason, inner: { again: false } }] : [],
  );
}

/** Takes the project, for a run or an undo. */
export async function lockProject(log: SessionLog, { project, newId }: RunHost): Promise<Lease | undefined> {
  if (project === undefined) return undefined;
  const name = `project ${project}`;
  const lease = await takeLease(log.store, name, `${log.id} ${newId()}`);
  if (lease) return lease;
  const [session] = (await log.store.holder(name))?.split(" ") ?? [];
  throw new WaymarkError(
    "refused",
    `Another run (session ${session}) is changing this project. Try again when it has ended.`,
  );
}

async function runOnce(log: SessionLog, host: RunHost, id: string, quit: AbortSignal): Promise<void> {
  await log.commit((now): NewEvent[] =>
    now.due && !now.run ? [{ type: "run_started", mode: now.view.mode, inner: { run: id } }] : [],
  );
  if (log.state.run !== id) return;
  const { signal, unwatch } = watchForInterrupt(log, id, quit);
  const commit: RunControl["commit"] = (build) =>
    log.commit((now) => {
      if (now.run !== id) throw new WaymarkError("refused", "Another process has taken this session over.");
      return withWithdrawals(now, Array.isArray(build) ? build : build(now));
    });
  try {
    const run = { log, lane: MAIN, signal, attended: host.attended, commit, newId: host.newId };
    const { stop, decidedAt } = await work(run, host);
    await log.commit((now): NewEvent[] => {
      // A command that arrived after the run chose to stop needs a new run.
      const again = now.wokenAt > decidedAt && !now.halt;
      return now.run === id ? [{ type: "run_ended", ...stop, inner: { again } }] : [];
    });
  } finally {
    unwatch();
  }
}

/** A signal that aborts when the run is interrupted, or is no longer the session's. */
function watchForInterrupt(log: SessionLog, id: string, quit: AbortSignal): { signal: AbortSignal; unwatch(): void } {
  const controller = new AbortController();
  const look = (): void => {
    if (log.state.halt === "interrupted" || log.state.run !== id) controller.abort();
  };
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
async function work(run: RunControl, host: RunHost): Promise<{ stop: Stop; decidedAt: number }> {
  const { log } = run;
  const held: { resources?: RunResources; project?: Lease } = {};
  const decided = (stop: Stop): { stop: Stop; decidedAt: number } => ({ stop, decidedAt: log.state.seq });
  const takeProject = async (): Promise<Stop | undefined> => {
    const taken = await lockProject(log, host).catch(asPause);
    if (taken && "outcome" in taken) return taken;
    held.project = taken;
    return undefined;
  };
  try {
    const prepared = await host.prepareRun(log.id);
    const trusted = await askForTrust(run, prepared);
    if (typeof trusted !== "boolean") return decided(trusted);
    const { resources, events } = await prepared.open({ state: log.state, trusted, signal: run.signal });
    held.resources = resources;
    await run.commit((state) => [...events, ...withdrawRequests(state, "trust")]);
    const spent = { since: log.now(), moves: 0, usageBefore: log.state.view.usage };
    return decided(await advance({ ...run, ...resources, spent, once: new Set(), lockProject: takeProject }));
  } catch (error) {
    const settings = error instanceof WaymarkError && error.code === "invalid";
    return decided({ outcome: "failed", reason: messageOf(error), ...(settings && { cause: "settings" }) });
  } finally {
    await held.resources?.close().catch(() => {});
    await held.project?.release();
  }
}

/** Whether the user trusts the settings that need it, or why the run stops without an answer. */
async function askForTrust(run: RunControl, { warnings, trust }: PreparedRun): Promise<boolean | Stop> {
  await run.commit(warnings.map((text) => ({ type: "notice", level: "warning", text })));
  if (!trust) return false;
  const reply = await askPerson(run, trust.key, trust.request);
  return isAnswer(reply) ? reply.approved : (stopOf(reply) ?? { outcome: "paused" });
}

function asPause(error: unknown): Stop {
  if (error instanceof WaymarkError) return { outcome: "paused", reason: error.message };
  throw error;
}
