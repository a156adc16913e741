import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { eventsOf } from "../support/agents.ts";
import { postgresForFile, query } from "../support/postgres.ts";
import { workerProcesses } from "../workers/processes.ts";
import { sender } from "../workers/support.ts";

const SESSIONS = 1000;
const TENANTS = 10;
const CALLS = ["pay", "pay", "refund", "pay", "pay"];
/** Longer than the default lease, which these workers have, and the sweep after it. */
const OUTAGE_MS = 15_000;
const PATIENT = { timeout: 300_000, interval: 100 };

const postgres = postgresForFile({});

test("1,000 sessions on three workers outlast kill -9, a freeze, a crash of the database and a deploy", {
  timeout: 900_000,
}, async () => {
  const store = postgres.store();
  const pool = workerProcesses(store, { concurrency: 25, payMs: 300 });
  const [killed, frozen, deployed] = [pool.start(), pool.start(), pool.start()];
  const agent = sender(store);
  const began = Date.now();
  const stories = Array.from({ length: SESSIONS }, async (_, index) => {
    const key = `tenant ${index % TENANTS}`;
    const session = await agent.forKey(key).createSession();
    expect((await session.run(`Do: ${CALLS.join(" ")}`).result).outcome).toBe("waiting");
    return { key, session, result: await session.resume({ approve: true }).result };
  });
  const reached = (share) =>
    expect.poll(() => pool.calls().length, PATIENT).toBeGreaterThan(share * SESSIONS * CALLS.length);

  await reached(0.1);
  killed.kill("SIGKILL");
  const workers = [pool.start(), frozen];
  await reached(0.25);
  frozen.kill("SIGSTOP");
  await sleep(OUTAGE_MS);
  frozen.kill("SIGCONT");
  await reached(0.7);
  await postgres.server.stop("crash");
  const callsAtCrash = pool.calls().length;
  await sleep(OUTAGE_MS);
  await postgres.server.start();
  await reached(0.85);
  deployed.kill("SIGTERM");
  workers.push(pool.start());
  const ended = await Promise.all(stories);
  const seconds = Math.round((Date.now() - began) / 1000);

  const calls = pool.calls();
  expect(callsAtCrash).toBeLessThan(calls.length);
  expect(new Set(calls.map(({ callId }) => callId)).size).toBe(calls.length);
  const seen = { takeovers: 0, cutShort: 0 };
  for (const { key, session, result } of ended) {
    expect(result.outcome).toBe("completed");
    const events = await eventsOf(session);
    const ofType = (type) => events.filter((event) => event.type === type);
    const own = calls.filter((call) => call.session === session.id);
    const started = ofType("call_started").map(({ call }) => call);
    expect([started.length, ofType("run_started").length, ofType("run_ended").length]).toEqual([CALLS.length, 2, 2]);
    expect(own.filter((call) => call.key !== key || !started.includes(call.callId))).toEqual([]);
    for (const { call, ok, output } of ofType("call_ended").filter(({ call }) => started.includes(call))) {
      const ran = own.find(({ callId }) => callId === call);
      if (ok) expect(ran).toBeDefined();
      else {
        expect(output).toMatch(/^Interrupted/);
        expect([undefined, killed.pid, frozen.pid]).toContain(ran?.pid);
        seen.cutShort++;
      }
    }
    seen.takeovers += ofType("notice").filter(({ text }) => text.includes("stopped responding")).length;
  }
  expect(seen.cutShort).toBeGreaterThan(0);
  expect(seen.takeovers).toBeGreaterThan(25);

  const left = "SELECT session FROM $own.work UNION SELECT name FROM $own.leases UNION SELECT id::text FROM $jobs.jobs";
  await expect.poll(() => query(store, left), { timeout: 30_000, interval: 500 }).toEqual([]);
  for (const worker of workers) worker.kill("SIGTERM");
  expect(await Promise.all([deployed, ...workers].map((worker) => worker.ended))).toEqual(Array(4).fill([0, null]));
  // Graphile Worker may print a query that the crash cut short.
  expect(pool.stderr).not.toMatch(/Warning|Unhandled|WaymarkError/);
  console.log({ seconds, calls: calls.length, ...seen, load: loadavg()[0] });
});
