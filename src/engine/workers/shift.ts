import type { LogEvent } from "../../session/log.ts";
import { say, worded } from "../../text/messages/index.ts";
import type { RunHost } from "../run/host.ts";
import { SessionLog } from "../run/session-log.ts";
import { type Store, sessionLease } from "../store-port.ts";
import { advanceOnWorker, type Leaving } from "./advance.ts";
import type { Claim, WorkQueue } from "./queue-port.ts";
import { keepLease, stopwatch } from "./timed-lease.ts";

/**
 * A session that kills its worker takes the worker's other sessions with it. So a process runs only one at a time of
 * those that have lost two workers, and a third loss then falls on the one that is to blame.
 */
const LOSSES = { inCompany: 1, fatal: 3 };

export interface ShiftOptions extends Leaving {
  queue: WorkQueue;
  leaseMs: number;
  newId(): string;
  /** What the sessions of one key are run with. */
  forKey(key: string): { store: Store; host: RunHost };
}

/** One worker's time at work: it claims the sessions that the queue names, advances them and gives them up. */
export class Shift {
  readonly #inHand = new Set<string>();
  /** The one session here that may have lost more workers than `LOSSES.inCompany`. */
  #suspect?: string;

  constructor(private readonly options: ShiftOptions) {}

  /** Where this rejects, the lease is left to run out, which counts as a loss. */
  async take(session: string): Promise<void> {
    // After a long pause of this process, its own sessions look abandoned.
    if (this.#inHand.has(session)) return;
    const { queue, newId } = this.options;
    const holder = newId();
    this.#inHand.add(session);
    const done = await this.#claimAndAdvance(session, holder).finally(() => {
      this.#inHand.delete(session);
      if (this.#suspect === session) this.#suspect = undefined;
    });
    if (done) await queue.finish(session, holder, done.settled);
  }

  async #claimAndAdvance(session: string, holder: string): Promise<{ settled?: number } | undefined> {
    const { leaseMs, forKey } = this.options;
    const sinceClaim = stopwatch();
    const claim = await this.#claim(session, holder);
    if (!claim) return undefined;
    const { store, host } = forKey(claim.key);
    if (claim.losses >= LOSSES.fatal) {
      const settled = await stopUnread(store, holder, claim);
      return settled === undefined ? this.#claimAndAdvance(session, holder) : { settled };
    }
    const lease = keepLease(store, { name: sessionLease(session), holder, leaseMs }, sinceClaim);
    const log = new SessionLog(session, store, Date.now, { holder });
    const hold = { id: holder, lease, afterLoss: claim.losses > 0 };
    return { settled: await advanceOnWorker(log, host, hold, this.options).finally(lease.release) };
  }

  async #claim(session: string, holder: string): Promise<Claim | undefined> {
    const { queue, leaseMs } = this.options;
    let claim = await queue.claim(session, holder, { leaseMs, mostLosses: LOSSES.inCompany });
    if (claim === "too many losses" && (this.#suspect ?? session) === session) {
      this.#suspect = session;
      claim = await queue.claim(session, holder, { leaseMs });
    }
    return claim === "too many losses" ? undefined : claim;
  }
}

/** Ends the run without reading the log, which may be what kills. Returns the log's new end, unless it has moved on. */
async function stopUnread(store: Store, holder: string, { seq, summary }: Claim): Promise<number | undefined> {
  const at = Date.now();
  const reason = worded("reason", say("kills_workers"));
  const events: LogEvent[] = [
    { type: "halt", how: "paused", seq: seq + 1, at },
    { type: "run_ended", outcome: "failed", ...reason, inner: { again: false }, seq: seq + 2, at },
  ];
  const plan = summary.plan?.status === "in_progress" ? { ...summary.plan, status: "stopped" as const } : summary.plan;
  const listed = { ...summary, plan, running: false, outcome: "failed" as const, updated: at };
  return (await store.append(summary.id, seq, events, { summary: listed, holder })) ? seq + events.length : undefined;
}
