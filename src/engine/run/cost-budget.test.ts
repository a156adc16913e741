import { expect, test } from "vitest";
import { call, done, eventsOf, gate, scriptedAgent, scriptedSession } from "../../../test/support/agents.ts";
import { cutLogAfter } from "../../../test/support/faults.ts";
import { folder } from "../../../test/support/folders.ts";
import { modelServer } from "../../../test/support/model-server.ts";
import { scriptedModel } from "../../models/scripted/model.ts";

const { provider, modelId } = scriptedModel([]);
const NAME = `${provider}/${modelId}`;
const prices = { [NAME]: { input: 100, output: 0 } };
const tenCents = (reply) => ({ ...reply, usage: { input: 1000, output: 10 } });
const steps = (amount) =>
  Array.from({ length: amount }, (_, at) => `- [ ] Step ${at}\n  - id: s${at}\n  - after: none\n`).join("");
let looks = 0;
const look = () => tenCents(call("list_files", { path: `${looks++}` }));

test("a run pauses at its budget, and each step has its part of the cost", async () => {
  const { session, apply, model } = await scriptedSession(() => tenCents(done()), {
    plan: steps(4),
    prices,
    maxCost: 0.3,
  });
  const paused = await apply();
  expect(paused).toMatchObject({
    outcome: "paused",
    reason: expect.stringContaining("budget of $0.30"),
    usage: { cost: 0.3 },
  });
  expect(model.requests).toHaveLength(3);
  const { usage, stepUsage } = await session.resume().result;
  expect(usage.cost).toBe(0.1);
  expect(stepUsage.map(({ step, usage }) => `${step} ${usage.cost}`)).toEqual(["s0 0.1", "s1 0.1", "s2 0.1", "s3 0.1"]);
  expect(await session.view()).toMatchObject({ usage: { cost: 0.4 }, context: { tokens: 1010, window: 128_000 } });
  expect(await session.report()).toMatch(
    /- Used 1,010 tokens, \$0.10, up to 1% of context\n.*4,000 in, 40 out; \$0.40/s,
  );
});

test("parallel steps overshoot no more than steps in order, and still run at once", async () => {
  let [now, most] = [0, 0];
  const slowly = async () => {
    most = Math.max(most, ++now);
    await new Promise((resolve) => setTimeout(resolve, 100));
    now--;
    return look();
  };
  const { apply } = await scriptedSession(slowly, { plan: steps(4), project: folder(), prices, maxCost: 0.55 });
  expect(await apply({ parallel: 4 })).toMatchObject({ outcome: "paused", usage: { cost: 0.6 } });
  expect(most).toBeGreaterThan(1);
});

test("with an unknown price nothing is sent, not even to a planner whose price is known", async () => {
  const server = await modelServer([]);
  const { model: planModel, baseUrl } = server.via("openai", "gpt-4o").options;
  const { session } = await scriptedSession([], { model: "openai/not-listed", planModel, baseUrl, maxCost: 1 });
  const result = await session.run("Do it", { plan: true }).result;
  expect(result).toMatchObject({ outcome: "failed", cause: "settings" });
  expect(result.reason).toMatch(/price of openai\/not-listed is unknown.*--price/);
  expect(server.requests).toEqual([]);
});

test("nor is anything sent where only the fallback model has no price", async () => {
  const { baseUrl } = await modelServer([]).then(({ options }) => options);
  const fallback = { fallbackModel: "openai-compatible/big", baseUrl };
  const { apply, model } = await scriptedSession([], { plan: steps(1), prices, maxCost: 1, ...fallback });
  expect((await apply()).reason).toContain("price of openai-compatible/big is unknown");
  expect(model.requests).toEqual([]);
});

test("a reply with no counts pauses a run that has a budget", async () => {
  const script = [tenCents(done()), { ...done(), usage: { input: 0, output: 0 } }];
  const { apply } = await scriptedSession(script, { plan: steps(3), prices, maxCost: 5 });
  const { outcome, reason, usage } = await apply();
  expect([outcome, reason]).toEqual(["paused", expect.stringContaining("did not say what it used")]);
  expect(usage).toEqual({ input: 1000, output: 10, cached: 0, costAtLeast: 0.1 });
});

test("a second model with no price makes the sum a lower bound, from then on", async () => {
  const server = await modelServer(() => ({ text: "Hi", usage: { input: 4000, output: 0 } }));
  const { session } = await scriptedSession([], server.via("openai", "gpt-4o").options);
  await session.ask("One").result;
  expect((await session.view()).usage.cost).toBe(0.01);
  for (const model of ["openai/not-listed", "openai/gpt-4o"]) {
    await session.send({ type: "model", model });
    await session.ask("More").result;
  }
  expect((await session.view()).usage).toEqual({ input: 12_000, output: 0, cached: 0, costAtLeast: 0.02 });
});

test("so does a request that was interrupted", async () => {
  const held = gate();
  const { session } = await scriptedSession([tenCents({ text: "Hi" }), () => held.pass({ text: "Late" })], { prices });
  await session.ask("One").result;
  const run = session.ask("Two");
  await held.reached;
  await session.send({ type: "interrupt" });
  expect((await run.result).usage).not.toHaveProperty("cost");
  expect((await session.view()).usage).toEqual({ input: 1000, output: 10, cached: 0, costAtLeast: 0.1 });
});

test("so does a request during which the process was killed", async () => {
  const project = folder();
  const { agent, session, env } = await scriptedSession(() => tenCents({ text: "Hi" }), { project, prices });
  await session.ask("One").result;
  await session.ask("Two").result;
  await agent.close();
  cutLogAfter(env.WAYMARK_HOME, '%"told"%');
  const reopened = await scriptedAgent([], { project, env }).agent.openSession(session.id);
  expect((await reopened.view()).usage).toEqual({ input: 1000, output: 10, cached: 0, costAtLeast: 0.1 });
});

test("so does a reply that broke off and was asked for again", async () => {
  const usage = { input: 4000, output: 0 };
  const server = await modelServer([
    { text: "H", cut: "end" },
    { text: "Hi", usage },
  ]);
  const { session } = await scriptedSession([], server.via("openai", "gpt-4o").options);
  expect((await session.ask("One").result).usage).toEqual({ ...usage, cached: 0, costAtLeast: 0.01 });
  expect(await eventsOf(session, "usage_unreported")).toHaveLength(1);
});

test("a task too long for the guessed window is sent whole to a model whose own is larger", async () => {
  const server = await modelServer([{ text: "Read." }]);
  const { session } = await scriptedSession([], server.via("openai", "gpt-5").options);
  const attachments = [1, 2, 3, 4].map((n) => ({ kind: "text", name: `${n}.txt`, text: "word ".repeat(30_000) }));
  expect((await session.ask("Read these", { attachments }).result).outcome).toBe("completed");
  expect(server.requests[0].raw.length).toBeGreaterThan(600_000);
});
