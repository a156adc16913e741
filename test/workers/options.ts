import { expect, test, vi } from "vitest";
import { call, done, eventsOf, eventWhere, toolResults } from "../support/agents.ts";
import { sender, tool, worker } from "./support.ts";

const payOnce = (request) => (toolResults(request).length > 0 ? done() : call("pay"));

/** A sender and its workers, or one worker and the next, that were given different options. */
export function options(postgres) {
  test("a model and an effort that a sender picks hold over the worker's own", async () => {
    const store = postgres.store();
    worker(store, () => ({ text: "Hi" }), { effort: "low" });
    const session = await sender(store, { model: undefined }).createSession();
    await session.send({ type: "effort", effort: "high" });
    expect((await session.ask("Hello").result).output).toBe("Hi");
    expect((await eventsOf(session, "effort")).map(({ effort }) => effort)).toEqual(["high"]);

    await session.send({ type: "model", model: "anthropic/other" });
    expect((await session.ask("Again").result).reason).toContain("ANTHROPIC_API_KEY");
  });

  test("a sender's tool that needs approval needs it on every worker, and its other options get a warning", async () => {
    const store = postgres.store();
    const pay = vi.fn(() => "Paid");
    worker(store, payOnce, { tools: [tool("pay", pay)], instructions: "Be brief" });
    const tools = [tool("pay", pay, { needsApproval: true }), tool("refund", pay)];
    const session = await sender(store, { tools, instructions: "Be kind", yes: false, tries: 1 }).createSession();
    expect((await session.run("Pay").result).requests).toMatchObject([{ tool: "pay" }]);
    const bare = await sender(store).openSession(session.id);
    expect([(await bare.resume().result).outcome, pay.mock.calls]).toEqual(["waiting", []]);
    expect(await eventsOf(bare, "notice")).toMatchObject([
      { level: "warning", text: expect.stringMatching(/: instructions, tries, tools\.refund\.$/) },
    ]);
  });

  test("a worker's require and check hold for a sender that has none, and a check that it lacks stops the run", async () => {
    const store = postgres.store();
    const policy = vi.fn(() => true);
    const own = { checks: { policy }, check: "policy", require: "verified", tries: 1 };
    const { model } = worker(store, () => done(), own);
    const apply = async (agent) =>
      (await agent.importPlan("1. Work", { newSession: true })).session.apply({ revision: 1 }).result;
    expect(await apply(sender(store, { check: "newer" }))).toMatchObject({
      cause: "settings",
      reason: expect.stringContaining("no check named newer"),
    });
    expect(model.requests).toEqual([]);
    expect([(await apply(sender(store))).outcome, policy.mock.calls.length]).toEqual(["failed", 1]);
  });

  test("a reply with no counts stops a budget of money on the next worker too", async () => {
    const store = postgres.store();
    const tools = [tool("pay", () => "Paid", { needsApproval: true })];
    const prices = { "scripted/script": { input: 1, output: 1 } };
    worker(store, [{ ...call("pay"), usage: { input: 0, output: 0 } }, done()], { tools, prices });
    const session = await sender(store, { attended: true, maxCost: 1 }).createSession();
    const run = session.run("Pay");
    const { request } = await eventWhere(session, ({ type }) => type === "request");
    await session.send({ type: "answer", request: request.id, approved: true });
    expect((await run.result).reasonCoded).toMatchObject({ code: "usage_unknown" });
  });
}
