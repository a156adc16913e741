import { expect, test, vi } from "vitest";
import { call, done, eventsOf, eventWhere, gate, scriptedAgent, toolResults } from "../support/agents.ts";
import { query, unreliable } from "../support/postgres.ts";
import { workerProcesses } from "./processes.ts";
import { sender, tool, worker } from "./support.ts";

const report = (request) => done("Done.", toolResults(request).join());
const PATIENT = { timeout: 30_000 };

/** Workers that leave, die, freeze or are cut off. */
export function takeover(postgres) {
  test("a worker that shuts down finishes the call in hand, and the same run goes on elsewhere", async () => {
    const store = postgres.store();
    const held = gate();
    const first = worker(store, [call("pay")], { tools: [tool("pay", () => held.pass("Paid"))] });
    const session = await sender(store).createSession();
    const run = session.run("Pay");
    await held.reached;
    const stopped = first.stop();
    held.open();
    await stopped;
    // A process that is not for workers must not take the run for dead.
    const bystander = await scriptedAgent([], { store }).agent.openSession(session.id);
    expect((await bystander.view()).running).toBe(true);

    worker(store, [report], { tools: [tool("pay", () => "Paid again")] });
    expect(await run.result).toMatchObject({ outcome: "completed", output: "Paid" });
    expect([first.model.requests.length, first.errors, await eventsOf(session, "notice")]).toEqual([1, [], []]);
    expect(await eventsOf(session, "run_ended")).toHaveLength(1);
  });

  test.each([
    [{ maxMoves: 3 }, "3 moves"],
    [{ maxTokens: 3000 }, "3,000 tokens"],
    [{ maxCost: 3 }, "$3"],
  ])("the sender's budget %o holds across a worker that is closed in mid-call", async (budget, reason) => {
    const store = postgres.store();
    const held = gate();
    const reply = (name) => ({ ...call(name), usage: { input: 1000, output: 0 } });
    const tools = [tool("pay", () => `Paid ${Math.random()}`), tool("hang", held.pass)];
    const options = { tools, maxMoves: 10, prices: { "scripted/script": { input: 1000, output: 0 } } };
    const first = worker(store, [reply("pay"), reply("hang")], options);
    const run = (await sender(store, budget).createSession()).run("Pay");
    await held.reached;
    await first.agent.close();

    const { model } = worker(store, () => reply("pay"), options);
    expect(await run.result).toMatchObject({ outcome: "paused", reason: expect.stringContaining(reason) });
    expect(model.requests.map((request) => toolResults(request).at(-1))).toEqual([
      expect.stringMatching(/^Interrupted/),
    ]);
  });

  test("a worker that hears too late that its intent was stored does not start the tool", async () => {
    const store = postgres.store();
    const link = await unreliable(store);
    const pay = vi.fn(() => "Paid");
    const tools = [tool("pay", pay)];
    const slow = gate();
    link.holdAnswerTo = { text: "call_started", until: slow.pass };
    const first = worker(link.url, [call("pay")], { tools, work: { concurrency: 1 } });
    const session = await sender(store).createSession();
    const run = session.run("Pay");
    await slow.reached;
    worker(store, [report], { tools });
    expect((await run.result).output).toMatch(/^Interrupted/);

    const events = await eventsOf(session);
    slow.open();
    await first.stop();
    expect([pay.mock.calls, await eventsOf(session)]).toEqual([[], events]);
  });

  test("a frozen worker's session goes on elsewhere, and on waking it stores nothing and still works", async () => {
    const store = postgres.store();
    const pool = workerProcesses(store, { leaseSeconds: 1 });
    const frozen = pool.start();
    const agent = sender(store);
    const session = await agent.createSession();
    const run = session.run("Do: pay freeze pay");
    await expect.poll(() => pool.calls().length, PATIENT).toBe(2);
    const other = pool.start();
    expect((await run.result).output).toBe("pay ok, Interrupted, pay ok");
    const events = await eventsOf(session);
    other.kill("SIGTERM");
    expect(await other.ended).toEqual([0, null]);

    frozen.kill("SIGCONT");
    expect((await (await agent.createSession()).run("Do: pay").result).output).toBe("pay ok");
    expect(pool.calls().map(({ pid }) => pid)).toEqual([frozen.pid, frozen.pid, other.pid, frozen.pid]);
    expect([await eventsOf(session), pool.stderr]).toEqual([events, ""]);
  });

  test("a session that kills every worker is stopped, and one that was beside it each time is not", async () => {
    const store = postgres.store();
    const pool = workerProcesses(store, { leaseSeconds: 1, payMs: 400 });
    const agent = sender(store);
    const [innocent, poison] = [await agent.createSession(), await agent.createSession()];
    const runs = [innocent.run("Do: pay pay pay pay pay"), poison.run(`Do:${" pay die".repeat(6)}`)];
    const results = Promise.all(runs.map(({ result }) => result));
    while (Array.isArray(await Promise.race([pool.start().ended, results.then(() => "done")])));

    expect(await results).toMatchObject([
      { outcome: "completed" },
      { outcome: "failed", reason: expect.stringContaining("Three workers in a row") },
    ]);
    const calls = pool.calls();
    expect(calls.filter(({ name }) => name === "die")).toHaveLength(3);
    expect(new Set(calls.map(({ callId }) => callId)).size).toBe(calls.length);
    expect((await agent.sessions()).find(({ id }) => id === poison.id)).toMatchObject({
      running: false,
      outcome: "failed",
    });
    await expect.poll(() => query(store, "SELECT id FROM $jobs.jobs"), PATIENT).toEqual([]);
  });

  test("a log that cannot be read stops its own session, and holds up no other", async () => {
    const store = postgres.store();
    const agent = sender(store);
    const [damaged, sound] = [await agent.createSession(), await agent.createSession()];
    await damaged.send({ type: "message", text: "Hello" });
    await query(store, "UPDATE $own.events SET event = '{' WHERE seq = 1");
    const { errors } = worker(store, () => ({ text: "Hi" }), { work: { concurrency: 1 } });
    expect((await sound.ask("Hello").result).output).toBe("Hi");
    await expect.poll(async () => (await damaged.view()).outcome, PATIENT).toBe("failed");
    expect(errors).toEqual(Array(3).fill(expect.stringContaining(`Session ${damaged.id}: `)));
  });

  test("a job that a worker took, and never heard of, is run all the same", async () => {
    const store = postgres.store();
    const session = await sender(store).createSession();
    await session.send({ type: "message", text: "Hello", mode: "chat" });
    expect(
      await query(store, "UPDATE $jobs._private_jobs SET locked_at = now(), locked_by = 'gone' RETURNING 1"),
    ).toHaveLength(1);
    worker(store, [{ text: "Hi" }]);
    expect((await eventWhere(session, ({ type }) => type === "run_ended")).outcome).toBe("completed");
  });
}
