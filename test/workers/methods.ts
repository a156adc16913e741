import { expect, test, vi } from "vitest";
import { createAgent } from "waymark";
import { call, currentStep, done, eventsOf, eventWhere, gate, scriptedAgent, toolResults } from "../support/agents.ts";
import { folder } from "../support/folders.ts";
import { query, unreliable } from "../support/postgres.ts";
import { collect, sender, tool, worker } from "./support.ts";

/** The library's methods, called in a process that runs nothing. */
export function methods(postgres) {
  test("a plan gives the same events and results on workers, on Postgres alone and on SQLite", async () => {
    const script = () => [
      call("update_plan", { steps: [{ title: "One", check: "good" }, { title: "Two" }] }),
      call("pay"),
      done("First."),
      call("remember", { rule: "Be brief" }),
      done("Second.", "The end"),
      { text: "An answer" },
    ];
    const options = { tools: [tool("pay", () => "Paid", { needsApproval: true })], checks: { good: () => true } };
    async function story(agent) {
      const session = await agent.createSession();
      const results = [await session.plan("Do both").result];
      results.push(await session.apply({ revision: 1 }).result);
      results.push(await session.resume({ approve: true, until: "1" }).result);
      results.push(await session.resume().result, await session.verify().result, await session.ask("Why?").result);
      const fork = await session.fork({ revision: 1 });
      return {
        results: results.map(({ outcome, output, records }) => [outcome, output, records]),
        events: (await eventsOf(session)).map(({ type }) => type),
        kept: [await session.exportPlan(), await fork.exportPlan(), await agent.rules.list()],
        listed: (await agent.sessions()).map(({ id, updated, ...rest }) => rest),
      };
    }
    const store = postgres.store();
    worker(store, script(), options);
    const expected = await story(scriptedAgent(script(), options).agent);
    const outcomes = ["planned", "waiting", "paused", "completed", "completed", "completed"];
    expect(expected.results.map(([outcome]) => outcome)).toEqual(outcomes);
    expect(await story(sender(store))).toEqual(expected);
    expect(await story(scriptedAgent(script(), { ...options, store: postgres.store() }).agent)).toEqual(expected);
  });

  test("streamed text comes whole and before its move, whatever its size and characters", async () => {
    const store = postgres.store();
    const text = `${"word ".repeat(8)}\0 \ud800 ${"\u0001".repeat(4000)}${"😀".repeat(5000)} end`;
    const { agent } = worker(store, () => ({ text }), { streaming: { wordDelay: 20 } });
    for (const from of [sender(store), agent]) {
      const session = await from.createSession();
      const events = await collect(session.ask(text));
      const pieces = events
        .slice(
          0,
          events.findIndex(({ type }) => type === "move"),
        )
        .filter(({ type }) => type === "text");
      expect(pieces.map((piece) => piece.text).join("")).toBe(text);
      expect(events.filter(({ type }) => type === "text")).toHaveLength(pieces.length);
      expect(events.find(({ type }) => type === "message").text).toBe(text);
    }
  });

  test("a request holds nothing while it waits, is listed, and is answered from a third process", async () => {
    const store = postgres.store();
    const pay = vi.fn(() => "Paid");
    const script = (request) => (toolResults(request).length > 0 ? done() : call("pay"));
    const working = worker(store, script, { tools: [tool("pay", pay, { needsApproval: true })] });
    const [ended, open] = [
      await sender(store).createSession(),
      await sender(store, { attended: true }).createSession(),
    ];
    expect((await ended.run("Pay").result).outcome).toBe("waiting");
    const attended = open.run("Pay");
    await eventWhere(open, ({ type }) => type === "request");
    const held = "SELECT 1 FROM $own.work UNION SELECT 1 FROM $own.leases UNION SELECT 1 FROM $jobs.jobs";
    await expect.poll(() => query(store, held), { timeout: 10_000 }).toEqual([]);
    await working.stop();

    const third = sender(store);
    const waiting = () => third.sessions({ waiting: true });
    expect(await waiting()).toMatchObject([
      { id: open.id, running: true },
      { id: ended.id, running: false },
    ]);
    for (const { id } of await waiting()) {
      const session = await third.openSession(id);
      await session.send({ type: "answer", request: (await session.view()).requests[0].id, approved: true });
    }
    expect(await waiting()).toEqual([]);
    expect(await third.pruneSessions({ olderThanDays: 0 })).toEqual([]);
    worker(store, script, { tools: [tool("pay", pay, { needsApproval: true })] });
    expect((await attended.result).outcome).toBe("completed");
    await eventWhere(ended, ({ outcome }) => outcome === "completed");
    expect([pay.mock.calls.length, (await eventsOf(open, "run_started")).length]).toEqual([2, 1]);
  });

  test("an abort reaches the worker's tool, a pause lets it end, and a queued run stops with no worker", async () => {
    const store = postgres.store();
    const session = await sender(store).createSession();
    expect((await session.run("Go", { signal: AbortSignal.abort() }).result).outcome).toBe("interrupted");

    const [first, second] = [gate(), gate()];
    const hang = (_, { signal }) => Promise.race([first.pass(), new Promise((resolve) => (signal.onabort = resolve))]);
    worker(store, [call("hang"), call("slow"), done()], { tools: [tool("hang", hang), tool("slow", second.pass)] });
    const abort = new AbortController();
    const aborted = session.resume({ signal: abort.signal });
    await first.reached;
    abort.abort();
    expect((await aborted.result).outcome).toBe("interrupted");

    const paused = session.resume();
    await second.reached;
    await session.send({ type: "pause" });
    second.open();
    expect((await paused.result).outcome).toBe("paused");
    expect((await session.resume().result).outcome).toBe("completed");
  });

  test("a pause ends an attended run in which one step waits for a person while another works", async () => {
    const store = postgres.store();
    const held = gate();
    const tools = [tool("pay", () => "Paid", { needsApproval: true }), tool("slow", held.pass)];
    worker(store, (request) => call(currentStep(request) === "s1" ? "pay" : "slow"), { tools });
    const { session } = await sender(store, { attended: true }).importPlan("1. Pay\n2. Work\n   - after: none");
    const run = session.apply({ revision: 1, parallel: 2 });
    await Promise.all([held.reached, eventWhere(session, ({ type }) => type === "request")]);
    await session.send({ type: "pause" });
    held.open();
    expect(await run.result).toMatchObject({ outcome: "paused", requests: [{ tool: "pay" }] });
  });

  test("deleting a running session ends it for its followers, and closing a sender leaves its run going", async () => {
    const store = postgres.store();
    const [doomed, kept] = [gate(), gate()];
    worker(store, [call("doomed"), () => kept.pass(done())], { tools: [tool("doomed", doomed.pass)] });
    const [first, second] = [sender(store), sender(store)];
    const session = await first.createSession();
    const run = session.run("Go");
    await doomed.reached;
    await second.deleteSession(session.id);
    expect((await run.result).outcome).toMatch(/interrupted|failed/);

    const left = (await first.createSession()).run("Go");
    await kept.reached;
    await first.close();
    expect((await left.result).reason).toContain("The workers go on");
    kept.open();
    await eventWhere(await second.openSession((await left.result).session), ({ outcome }) => outcome === "completed");
  });

  test("a session whose run waits for a person can be deleted while no worker is running", async () => {
    const store = postgres.store();
    const working = worker(store, [call("ask_user", { question: "Which?" })]);
    const agent = sender(store, { attended: true });
    const session = await agent.createSession();
    const run = session.run("Go");
    await eventWhere(session, ({ type }) => type === "request");
    await expect.poll(() => query(store, "SELECT 1 FROM $own.work"), { timeout: 10_000 }).toEqual([]);
    await working.stop();
    await agent.deleteSession(session.id);
    expect([(await run.result).outcome, await agent.sessions()]).toEqual(["interrupted", []]);
  });

  test("the events of an idle session end when another process deletes it", async () => {
    const store = postgres.store();
    const session = await sender(store).createSession();
    await session.send({ type: "rename", title: "Idle" });
    const events = session.events()[Symbol.asyncIterator]();
    expect((await events.next()).value.title).toBe("Idle");
    await sender(store).deleteSession(session.id);
    expect((await events.next()).done).toBe(true);
  });

  test("pruning goes on where another process has deleted a session first", async () => {
    const store = postgres.store();
    const link = await unreliable(store);
    const near = sender(store);
    const [older, newer] = [await near.createSession(), await near.createSession()];
    const far = sender(link.url);
    await far.sessions();
    const slow = gate();
    link.holdAnswerTo = { text: newer.id, until: slow.pass };
    const pruning = far.pruneSessions({ olderThanDays: 0 });
    await slow.reached;
    await near.deleteSession(newer.id);
    slow.open();
    expect([(await pruning).at(-1).id, await near.sessions()]).toEqual([older.id, []]);
  });

  test("one worker serves every key, and tools, checks, briefs and new rules are each tenant's own", async () => {
    const store = postgres.store();
    const script = (request) =>
      [call("whose"), call("remember", { rule: `Learnt ${toolResults(request)[0]}` })][toolResults(request).length] ??
      done(currentStep(request), request.text.match(/Motto \w+/g).join());
    const checks = { own: ({ key, output }) => output === `Motto ${key}` };
    const { errors } = worker(store, script, { tools: [tool("whose", (_, { key }) => key)], checks });
    const tenants = { north: sender(store, { key: "north" }), south: sender(store).forKey("south") };
    const sessions = await Promise.all(
      Object.entries(tenants).map(async ([key, agent]) => {
        await agent.rules.add(`Motto ${key}`);
        const { session } = await agent.importPlan("1. Work\n   - check: own");
        expect((await session.apply({ revision: 1 }).result).records).toMatchObject([{ verified: true }]);
        expect((await agent.rules.list()).map(({ text }) => text)).toEqual([`Motto ${key}`, `Learnt ${key}`]);
        expect(await agent.sessions()).toMatchObject([{ id: session.id }]);
        return session;
      }),
    );
    for (const method of ["openSession", "deleteSession"])
      await expect(tenants.south[method](sessions[0].id)).rejects.toMatchObject({ code: "not_found" });
    expect(errors).toEqual([]);
  });

  test("idle followers send nothing, and miss no event while their connection is cut", async () => {
    const store = postgres.store();
    const link = await unreliable(store);
    const [near, far] = [sender(store), sender(link.url)];
    const session = await near.createSession();
    const followed = await far.openSession(session.id);
    const heard = [];
    const following = (async () => {
      for await (const { title } of followed.events()) if (heard.push(title) === 3) return;
    })();
    await session.send({ type: "rename", title: "One" });
    await expect.poll(() => heard, { timeout: 10_000 }).toEqual(["One"]);
    const reads = () => link.sent.filter((chunk) => chunk.includes(session.id)).length;
    await new Promise((resolve) => setTimeout(resolve, 300));
    const before = reads();
    await new Promise((resolve) => setTimeout(resolve, 1200));
    expect(reads()).toBe(before);

    link.cut();
    for (const title of ["Two", "Three"]) await session.send({ type: "rename", title });
    link.down = false;
    await following;
    expect(heard).toEqual(["One", "Two", "Three"]);
  });

  test("what cannot reach a worker is refused, with the reason", async () => {
    const store = postgres.store();
    const wrong = (options) => () => createAgent({ store, runOn: "workers", ...options });
    expect(wrong({ project: folder() })).toThrow(/cannot have a project/);
    expect(wrong({ buffers: { read() {} } })).toThrow(/cannot have buffers/);
    expect(wrong({ store: "memory" })).toThrow(/needs store: "postgres/);
    expect(wrong({ key: "a\ud800" })).toThrow(/key: must have no NUL/);
    const agent = sender(store);
    expect(() => agent.forKey(undefined)).toThrow(/Wrong key/);
    expect(() => agent.forKey("k".repeat(3000))).toThrow(/at most 2000 bytes/);
    await expect(agent.createSession({ mcpServers: { a: { command: "a" } } })).rejects.toThrow(/cannot be sent/);
    await expect(agent.work({ concurrency: 0 })).rejects.toThrow(/Wrong option: concurrency/);
    await expect(agent.sessions({ limit: 0 })).rejects.toThrow(/Wrong filter: limit/);
    await expect(scriptedAgent([]).agent.work()).rejects.toThrow(/runOn: "workers"/);
    await expect(worker(store, []).agent.work()).rejects.toThrow(/working already/);
    expect(await agent.sessions()).toEqual([]);
  });
}
