import type { SessionSummary } from "../../session/summary.ts";

/** A worker's hold on a session: it has the session's lease. */
export interface Claim {
  key: string;
  /** How many workers in a row have let the lease run out. */
  losses: number;
  seq: number;
  summary: SessionSummary;
}

/** A worker's side of the store. It sees the sessions of every key. */
export interface WorkQueue {
  /**
   * Calls `handle` with sessions that may have work, `concurrency` at a time, until the signal. It resolves once those
   * calls have ended. A session may be named needlessly, and is named again until it has been claimed and finished.
   */
  serve(
    options: { concurrency: number; leaseMs: number; signal: AbortSignal; onError(error: unknown): void },
    handle: (session: string) => Promise<void>,
  ): Promise<void>;
  /**
   * Takes the session's lease, if it has work and the lease is free by the store's clock. A session with more than
   * `mostLosses` is left as it is. The holder may claim again.
   */
  claim(
    session: string,
    holder: string,
    options: { leaseMs: number; mostLosses?: number },
  ): Promise<Claim | "too many losses" | undefined>;
  /** Gives the lease up. The session is queued again, unless its log ends at `settled`. */
  finish(session: string, holder: string, settled: number | undefined): Promise<void>;
}
