import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import pg from "pg";
import { throwAwayPostgres } from "../../scripts/throw-away-postgres.ts";
import { type Agent, createAgent, type Run, type Session } from "../../src/index.ts";
import { median, type Row, sum, timed } from "../measure.ts";

const WAKES = 200;
const LOAD = { sessions: 300, moves: 20 };
const IDLE = { waiting: 10_000, followers: 1000, seconds: 20 };
const TAKEOVERS = 3;
/** The unit of `/proc/PID/stat`. */
const TICK_MS = 10;

interface Deployment {
  agent: Agent;
  workers: ChildProcess[];
  /** The first column of a query's only row. */
  value(sql: string): Promise<number>;
  startWorker(): Promise<ChildProcess>;
}

/** Three worker processes, the sender and Postgres on this machine, with Postgres's default durability. */
export async function benchWorkers(): Promise<Row[]> {
  const postgres = await throwAwayPostgres({ shared_preload_libraries: "pg_stat_statements" });
  const client = new pg.Client(postgres.url);
  const agent = createAgent({ store: postgres.url, runOn: "workers" });
  const workers: ChildProcess[] = [];
  const deployment: Deployment = {
    agent,
    workers,
    value: async (text) => Number((await client.query({ text, rowMode: "array" })).rows[0]?.[0]),
    async startWorker(): Promise<ChildProcess> {
      const worker = fork(join(import.meta.dirname, "worker.ts"), { env: { STORE: postgres.url } });
      workers.push(worker);
      await once(worker, "message");
      return worker;
    },
  };
  const rows = [{ measure: "load average before", value: loadavg()[0] ?? 0, unit: "" }];
  try {
    await client.connect();
    await client.query("CREATE EXTENSION pg_stat_statements");
    await Promise.all([1, 2, 3].map(deployment.startWorker));
    await runAll(agent, 60, "Count 5", "completed");
    for (const measure of [wake, throughput, idle, takeover]) rows.push(...(await measure(deployment)));
    return rows;
  } finally {
    for (const worker of workers) worker.kill("SIGKILL");
    await Promise.all([agent.close(), client.end()]);
    await postgres.remove();
  }
}

async function expectOutcome(run: Run, expected: string): Promise<void> {
  const { outcome, reason } = await run.result;
  if (outcome !== expected) throw new Error(`A run ended as ${outcome}, not ${expected}: ${reason}`);
}

function runAll(agent: Agent, amount: number, task: string, outcome: string): Promise<Session[]> {
  return pLimit(150).map(Array.from({ length: amount }), async () => {
    const session = await agent.createSession();
    await expectOutcome(session.run(task), outcome);
    return session;
  });
}

/** From the call that approves to the sender's hearing that the tool has started. */
async function wake({ agent }: Deployment): Promise<Row[]> {
  const times: number[] = [];
  for (const session of await runAll(agent, WAKES, "Ask", "waiting")) {
    const began = performance.now();
    const run = session.resume({ approve: true });
    for await (const { type } of run) if (type === "call_started") times.push(performance.now() - began);
  }
  return [
    { measure: "wake: median", value: median(times), unit: "ms" },
    {
      measure: "wake: 99th percentile",
      value: times.toSorted((a, b) => a - b)[WAKES * 0.99 - 1] ?? Number.NaN,
      unit: "ms",
    },
  ];
}

/** The milliseconds that these processes, and their children that have ended, have used. */
function cpuOf(pids: unknown[]): number {
  const ticks = pids.flatMap((pid) => {
    const path = `/proc/${pid}/stat`;
    const line = fs.existsSync(path) ? fs.readFileSync(path, "utf8") : "";
    return line
      .slice(line.lastIndexOf(")") + 2)
      .split(" ")
      .slice(11, 15)
      .map(Number);
  });
  return sum(ticks) * TICK_MS;
}

function statements({ value }: Deployment): Promise<number> {
  return value("SELECT sum(calls) FROM pg_stat_statements WHERE query NOT LIKE '%pg_stat_statements%'");
}

async function throughput(deployment: Deployment): Promise<Row[]> {
  const { agent, workers, value } = deployment;
  const server = await value("SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)");
  const backends = (): string[] =>
    fs.readFileSync(`/proc/${server}/task/${server}/children`, "utf8").split(" ").filter(Boolean);
  const tables = "SELECT pg_total_relation_size('waymark.events') + pg_total_relation_size('waymark.sessions')";
  const costs: [measure: string, unit: string, read: () => number | Promise<number>][] = [
    ["the workers' CPU", "ms", () => cpuOf(workers.map(({ pid }) => pid))],
    ["Postgres's CPU", "ms", () => cpuOf([server, ...backends()])],
    ["the CPU of a sender that follows it", "ms", () => cpuOf([process.pid])],
    ["statements, with the follower's", "", () => statements(deployment)],
    ["transactions that write", "", () => value("SELECT pg_snapshot_xmax(pg_current_snapshot())")],
    ["write-ahead log", "bytes", () => value("SELECT pg_current_wal_lsn() - '0/0'")],
    ["tables and indexes", "bytes", () => value(tables)],
  ];
  async function readCosts(): Promise<number[]> {
    const read: number[] = [];
    for (const [, , cost] of costs) read.push(await cost());
    return read;
  }
  const before = await readCosts();
  const ms = await timed(() => runAll(agent, LOAD.sessions, `Count ${LOAD.moves - 1}`, "completed"));
  const after = await readCosts();
  const moves = LOAD.sessions * LOAD.moves;
  return [
    { measure: "moves a second", value: moves / (ms / 1000), unit: "" },
    ...costs.map(([measure, unit], n) => ({
      measure: `a move: ${measure}`,
      value: ((after[n] ?? 0) - (before[n] ?? 0)) / moves,
      unit,
    })),
  ];
}

async function idle(deployment: Deployment): Promise<Row[]> {
  const { agent } = deployment;
  async function rate(): Promise<number> {
    await sleep(2000);
    const before = await statements(deployment);
    await sleep(IDLE.seconds * 1000);
    return ((await statements(deployment)) - before) / IDLE.seconds;
  }
  const empty = await rate();
  const waiting = await runAll(agent, IDLE.waiting, "Ask", "waiting");
  const done = new AbortController();
  const followers = waiting.slice(0, IDLE.followers).map(async (session) => {
    const signal = AbortSignal.any([done.signal]);
    for await (const _ of session.events({ after: (await session.view()).seq, signal }))
      throw new Error("A waiting session had an event.");
  });
  await sleep(5000);
  const full = await rate();
  done.abort();
  await Promise.all(followers);
  const page = await timed(() => agent.sessions({ waiting: true, limit: 50 }));
  return [
    { measure: "idle: statements a second, with nothing waiting", value: empty, unit: "" },
    { measure: "idle: with 10,000 waiting sessions and 1,000 followers", value: full, unit: "" },
    { measure: "a page of 50 of those sessions", value: page, unit: "ms" },
  ];
}

/** From `kill -9` in the middle of a call to the end of the run. */
async function takeover({ agent, workers, startWorker }: Deployment): Promise<Row[]> {
  const times: number[] = [];
  for (let round = 0; round < TAKEOVERS; round++) {
    const hanging = Promise.race(workers.map((worker) => once(worker, "message").then(() => worker)));
    const run = (await agent.createSession()).run("Hang");
    (await hanging).kill("SIGKILL");
    times.push((await timed(() => expectOutcome(run, "completed"))) / 1000);
    await startWorker();
  }
  return [{ measure: `takeover after kill -9: the slowest of ${TAKEOVERS}`, value: Math.max(...times), unit: "s" }];
}
