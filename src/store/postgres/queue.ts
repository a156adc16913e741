import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type * as Graphile from "graphile-worker";
import pLimit from "p-limit";
import type Pg from "pg";
import type { Claim, WorkQueue } from "../../engine/workers/queue-port.ts";
import type { Connection } from "./connection.ts";
import type { Notifications } from "./news.ts";

type Serving = Parameters<WorkQueue["serve"]>[0];

const SWEEPS_IN_A_LEASE = 5;
/** One listens, and two fetch and complete jobs. */
const JOB_CONNECTIONS = 3;
/** Graphile Worker can sleep for minutes between tries, which a shutdown does not wait for. */
const WIND_UP_MS = 2000;

/** Graphile Worker does the waking. A job only names a session: the `work` table and the leases say what is to be done. */
export function workQueue(db: Connection, news: Notifications, graphile: typeof Graphile): WorkQueue {
  return {
    async serve(options, handle): Promise<void> {
      const { concurrency, leaseMs, signal, onError } = options;
      // A runner that was replaced still ends its jobs, so two can be at work.
      const limit = pLimit(concurrency);
      const inHand = new Set<Promise<void>>();
      const task: Graphile.Task = async (session) => {
        const handled = limit(() => (signal.aborted ? undefined : handle(String(session)))).catch(onError);
        inHand.add(handled);
        await handled;
        inHand.delete(handled);
      };
      await db.ready();
      await news.open();
      db.onTrouble.add(onError);
      const pool = db.newPool(JOB_CONNECTIONS);
      const start = (): Runner => startRunner(graphile, db.jobOptions(graphile), pool, options, task);
      let runner = start();
      const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true }));
      const sweep = (): Promise<unknown> => db.rows("SELECT $own.sweep($1)", [`${leaseMs} ms`]).catch(onError);
      const sweeping = (async () => {
        while (!signal.aborted) {
          await sweep();
          if (runner.broken && !signal.aborted) {
            void runner.stop();
            runner = start();
          }
          await sleep(leaseMs / SWEEPS_IN_A_LEASE, undefined, { signal }).catch(() => {});
        }
      })();
      if (!signal.aborted) await stopped;
      const ending = Promise.all([sweeping, runner.stop()]);
      await Promise.all(inHand);
      await Promise.race([ending.then(() => pool.end()), sleep(WIND_UP_MS, undefined, { ref: false })]);
      db.onTrouble.delete(onError);
    },

    async claim(session, holder, { leaseMs, mostLosses }): ReturnType<WorkQueue["claim"]> {
      // While the database was away nobody could renew a lease, so after that every holder gets the time to do so.
      const mayTakeOver = (): boolean => news.connectedFor >= leaseMs;
      const [row] = await db.rows<Omit<Claim, "summary"> & { claimed: boolean; summary: string }>(
        "SELECT * FROM $own.claim($1, $2, $3, $4, $5)",
        () => [session, holder, `${leaseMs} ms`, mayTakeOver(), mostLosses],
      );
      return row && (row.claimed ? { ...row, summary: JSON.parse(row.summary) } : "too many losses");
    },

    async finish(session, holder, settled): Promise<void> {
      await db.rows("SELECT $own.finish($1, $2, $3)", [session, holder, settled]);
    },
  };
}

interface Runner {
  /** After an error it may have stopped, be waiting long before it listens again, or fail every time from then on. */
  broken: boolean;
  stop(): Promise<void>;
}

function startRunner(
  graphile: typeof Graphile,
  common: Graphile.RunnerOptions,
  pool: Pg.Pool,
  { concurrency, leaseMs }: Serving,
  task: Graphile.Task,
): Runner {
  const events: Graphile.WorkerEvents = new EventEmitter();
  // Without batching, a job that cannot be marked as complete is an unhandled rejection.
  const worker = {
    concurrentJobs: concurrency,
    pollInterval: leaseMs,
    completeJobBatchDelay: 10,
    failJobBatchDelay: 10,
  };
  const running = graphile.runTaskList({ ...common, events, preset: { worker } }, { session: task }, pool);
  const runner: Runner = {
    broken: false,
    stop: async () => void (await Promise.allSettled([running.gracefulShutdown()])),
  };
  const markBroken = (): void => {
    runner.broken = true;
  };
  events.on("worker:getJob:error", markBroken).on("pool:listen:error", markBroken);
  events.on("pool:gracefulShutdown", markBroken);
  running.promise.catch(markBroken);
  return runner;
}
