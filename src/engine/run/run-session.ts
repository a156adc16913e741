import { halt } from "../../session/decide/mode.ts";
import type { Entry } from "../../session/log.ts";
import { MAIN } from "../../session/state.ts";
import { messageOf, WaymarkError } from "../../text/errors.ts";
import { lapse, withLapses } from "../consent/withdraw.ts";
import { advance } from "../step-loop.ts";
import type { Kit, Runner, Stop } from "./context.ts";
import { type Lease, takeLease } from "./lease.ts";
import type { Journal } from "./session-log.ts";

/** A kit, with what ends its processes when the run ends. */
export type Equipment = Kit & { close(): Promise<void> };

/** What the engine needs from whoever hosts it. */
export interface Host {
  attended: boolean;
  newId(): string;
  /** Names the project, where there is one: one run at a time changes it. */
  project?: string;
  /** Gathers a run's kit, which may take a request of its own. */
  equip(runner: Runner): Promise<Equipment | Stop>;
}

const RETRY_MS = 25;

function sessionLease(journal: Journal): string {
  return `session ${journal.id}`;
}

/** Runs the session while a run is called for, unless another runner has it. `quit` interrupts this runner's run alone. */
export async function runSession(journal: Journal, host: Host, quit: AbortSignal): Promise<void> {
  const { state } = journal;
  while (state.due && !state.run) {
    if (quit.aborted) return journal.commit((now) => (now.run ? [] : halt(now, "interrupted")));
    const id = host.newId();
    const lease = await takeLease(journal.store, sessionLease(journal), id);
    // A holder that has no run is about to start one, or to let go.
    if (lease) await runOnce(journal, host, id, quit).finally(lease.release);
    else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    await journal.refresh();
  }
}

/** Ends a run whose runner is gone, so that the session can be resumed. */
export async function recover(journal: Journal): Promise<void> {
  await journal.refresh();
  const { run } = journal.state;
  if (!run || (await journal.store.holder(sessionLease(journal))) === run) return;
  const reason = "The process that ran this session ended unexpectedly.";
  await journal.commit((state): Entry[] =>
    state.run === run ? [{ type: "run_ended", outcome: "interrupted", reason, inner: { again: false } }] : [],
  );
}

/** Takes the project, for a run or an undo. */
export async function lockProject(journal: Journal, { project, newId }: Host): Promise<Lease | undefined> {
  if (project === undefined) return undefined;
  const name = `project ${project}`;
  const lease = await takeLease(journal.store, name, `${journal.id} ${newId()}`);
  if (lease) return lease;
  const [session] = (await journal.store.holder(name))?.split(" ") ?? [];
  throw new WaymarkError(
    "refused",
    `Another run (session ${session}) is changing this project. Try again when it has ended.`,
  );
}

async function runOnce(journal: Journal, host: Host, id: string, quit: AbortSignal): Promise<void> {
  await journal.commit((now): Entry[] =>
    now.due && !now.run ? [{ type: "run_started", mode: now.view.mode, inner: { run: id } }] : [],
  );
  if (journal.state.run !== id) return;
  const { signal, unwatch } = watchForInterrupt(journal, id, quit);
  const commit: Runner["commit"] = (build) =>
    journal.commit((now) => {
      if (now.run !== id) throw new WaymarkError("refused", "Another process has taken this session over.");
      return withLapses(now, Array.isArray(build) ? build : build(now));
    });
  try {
    const runner = { journal, lane: MAIN, signal, attended: host.attended, commit, newId: host.newId };
    const { stop, decidedAt } = await work(runner, host);
    await journal.commit((now): Entry[] => {
      // A command that came after the run had made up its mind calls for another.
      const again = now.wokenAt > decidedAt && !now.halt;
      return now.run === id ? [{ type: "run_ended", ...stop, inner: { again } }] : [];
    });
  } finally {
    unwatch();
  }
}

/** A signal that aborts when the run is interrupted, or is no longer the session's. */
function watchForInterrupt(journal: Journal, id: string, quit: AbortSignal): { signal: AbortSignal; unwatch(): void } {
  const controller = new AbortController();
  const look = (): void => {
    if (journal.state.halt === "interrupted" || journal.state.run !== id) controller.abort();
  };
  // A store that cannot take the halt fails the run's next append too.
  const interrupt = (): void =>
    void journal.commit((now) => (now.run === id ? halt(now, "interrupted") : [])).catch(() => {});
  const unsubscribe = journal.subscribe(look);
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
async function work(runner: Runner, host: Host): Promise<{ stop: Stop; decidedAt: number }> {
  const { journal } = runner;
  const held: { kit?: Equipment; project?: Lease } = {};
  const decided = (stop: Stop): { stop: Stop; decidedAt: number } => ({ stop, decidedAt: journal.state.seq });
  const takeProject = async (): Promise<Stop | undefined> => {
    const taken = await lockProject(journal, host).catch(asPause);
    if (taken && "outcome" in taken) return taken;
    held.project = taken;
    return undefined;
  };
  try {
    const kit = await host.equip(runner);
    if ("outcome" in kit) return decided(kit);
    held.kit = kit;
    await runner.commit((state) => lapse(state, "trust"));
    const spent = { since: journal.now(), moves: 0, usageBefore: journal.state.view.usage };
    return decided(await advance({ ...runner, ...kit, spent, once: new Set(), lockProject: takeProject }));
  } catch (error) {
    const settings = error instanceof WaymarkError && error.code === "invalid";
    return decided({ outcome: "failed", reason: messageOf(error), ...(settings && { cause: "settings" }) });
  } finally {
    await held.kit?.close().catch(() => {});
    await held.project?.release();
  }
}

function asPause(error: unknown): Stop {
  if (error instanceof WaymarkError) return { outcome: "paused", reason: error.message };
  throw error;
}
