import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { defineTool, parsePlan } from "waymark";
import * as z from "zod";
import { call, done, eventsOf } from "../../test/support/agents.ts";
import { PLAN, scenario } from "../../test/support/chaos.ts";
import { folder } from "../../test/support/folders.ts";
import { widens } from "../plan/limits/limits.ts";
import { isFinished } from "../plan/plan.ts";
import { stepsBefore } from "../plan/steps.ts";
import { emptyView, foldView } from "../session/view.ts";
import { assembleAgent } from "./agent.ts";

/** For a longer search: `SCENARIOS=5000 SEED=2 npx vitest run interleaving --testTimeout 0`. */
const search = { numRuns: Number(process.env.SCENARIOS ?? 40), seed: Number(process.env.SEED ?? 1) };

test("however the model's replies and the user's commands interleave, the rules hold and the plan can be finished", async () => {
  const store = `${folder()}/store.db`;
  const property = fc.asyncProperty(scenario, async (given) => {
    const world = worldOf(given, store);
    try {
      await play(world, given.acts);
      expectRulesKept(await eventsOf(world.session));
      expect(world.faults).toEqual([]);
    } finally {
      await world.agent.close();
    }
  });
  await fc.assert(property, { ...search, endOnFailure: true });
});

test("a reply that comes just as the mode changes is not the last word of the next request", async () => {
  const requests = [];
  const model = modelOf((request) => {
    if (requests.push(request) > 1) return done();
    return session.send({ type: "mode", mode: "plan" }).then(() => ({ text: "Hm." }));
  });
  const agent = assembleAgent({ model: "test/any", env: {} }, () => model);
  const { session } = await agent.importPlan("1. Only\n");
  await session.apply({ revision: 1 }).result;
  await session.apply({ revision: 1 }).result;
  await agent.close();
  expect(requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
});

async function play(world, acts) {
  world.session = await world.agent.createSession();
  await world.session.send({ type: "import", plan: parsePlan(PLAN) });
  for (const { command, ticks } of acts) {
    await (command.type === "restart" ? world.restart() : send(world.session, command));
    for (let count = 0; count < ticks; count++) await tick();
  }
  // From here on the model and the user do all that they can to finish.
  const session = await world.restart({ attended: false, calm: true });
  for (let round = 0; round < 12; round++) {
    const { plan, requests } = await session.view();
    if (requests.length > 0) await session.resume({ approve: true, message: "That." }).result;
    else if (plan && plan.status !== "completed") await session.apply({ revision: plan.revision }).result;
    else return;
  }
  throw new Error(`The session cannot be finished: ${JSON.stringify(await session.view())}`);
}

async function send(session, command) {
  const { plan, requests } = await session.view();
  await session.send({ revision: plan?.revision ?? 0, request: requests[0]?.id ?? "", ...command }).catch((error) => {
    if (!["WaymarkError", "PlanError"].includes(error.name)) throw error;
  });
}

function worldOf({ attended, yes, ...given }, store) {
  const [replies, coins, faults, ran, sent] = [[...given.replies], [...given.coins], [], new Set(), new Map()];
  const run = (_, { callId }) => (ran.has(callId) ? faults.push("A call ran twice.") : tick(void ran.add(callId)));
  const tool = (name, more) => defineTool({ name, description: name, args: z.object({}), run, ...more });
  const tools = [tool("look", { readOnly: true }), tool("write"), tool("pay", { needsApproval: true })];
  const checks = { pass: () => tick(true), coin: () => tick(coins.shift() ?? true) };
  const model = modelOf((request) => {
    faults.push(...faultsIn(request, sent.get(request.conversation)));
    sent.set(request.conversation, request);
    const offered = request.tools.map(({ name }) => name);
    const usual = offered.includes("finish") ? done() : call("update_plan", { steps: [{ title: "Do" }] });
    return replies.shift() ?? (offered.length > 0 ? usual : { text: "Hello." });
  });
  const open = (options) =>
    assembleAgent({ model: "test/any", tools, checks, store, yes, attended, env: {}, ...options }, () => model);
  const world = { faults, agent: open() };
  world.restart = async ({ calm, ...options } = {}) => {
    await world.agent.close();
    if (calm) for (const list of [replies, coins]) list.length = 0;
    world.agent = open(options);
    world.session = await world.agent.openSession(world.session.id);
    return world.session;
  };
  return world;
}

/** The model's port, so that each request shows which conversation it belongs to. */
function modelOf(answer) {
  let made = 0;
  return {
    id: "test/any",
    window: 20_000,
    prepare: async () => ({ kind: "ready" }),
    close: async () => {},
    async reply(request) {
      const { failure, text = "", calls = [], tokens = 0 } = await tick(answer(request));
      if (failure) return { kind: "failure", cause: failure, message: "The model is down." };
      const sent = calls.map(({ name, arguments: args }) => ({ id: `c${++made}`, name, input: JSON.stringify(args) }));
      return { kind: "reply", text, calls: sent, usage: { input: tokens, output: 0, cached: 0 }, truncated: false };
    },
  };
}

/** What a provider would refuse, or could not cache. */
function faultsIn({ system, tools, messages }, before) {
  const answered = messages.every(({ calls = [] }, at) =>
    calls.every(({ id }, nth) => messages[at + 1 + nth]?.id === id),
  );
  const count = (role) => messages.filter((message) => message.role === role).length;
  const start = before && [system, tools, messages.slice(0, before.messages.length)];
  return [
    !answered && "A call has no result.",
    count("tool") !== messages.flatMap(({ calls = [] }) => calls).length && "A result has no call.",
    messages.at(-1).role === "assistant" && "The model is asked to follow itself.",
    start &&
      JSON.stringify(start) !== JSON.stringify([before.system, before.tools, before.messages]) &&
      "The start changed.",
  ].filter(Boolean);
}

const KNOWN_FAILURES = /^(The model is down|No\.$|Step \d+ .* failed|The model sent|The task and the tools need)/;

function expectRulesKept(events) {
  const past = { view: emptyView, tools: new Map(), passed: new Map(), accepted: 0 };
  for (const event of events) {
    const broken = brokenBy(event, past);
    if (broken) {
      const story = events.slice(0, events.indexOf(event) + 1).map((earlier) => JSON.stringify(earlier).slice(0, 260));
      throw new Error([broken, ...story.slice(-30)].join("\n"));
    }
    if (event.type === "move") for (const { id, tool } of event.calls) past.tools.set(id, tool);
    if (event.type === "check_ended") past.passed.set(event.step, event.passed && event.check);
    if (event.type === "step_started") past.passed.delete(event.step);
    if (event.type === "answer" && event.answer?.approved) past.accepted++;
    past.view = foldView(past.view, event);
  }
}

function brokenBy(event, { view: { mode, plan, requests }, tools, passed, accepted }) {
  const step = plan?.steps.find(({ id }) => id === (event.step ?? event.record?.step));
  switch (event.type) {
    case "call_started":
      return tools.get(event.call) !== "look" && mode !== "agent" && "A change ran outside Agent mode.";
    case "step_started":
      if (mode !== "agent" || plan.status === "ready") return "A step of a plan that is not under way started.";
      return !stepsBefore(plan, step).every(isFinished) && "A step started before the steps that it waits for.";
    case "record":
      if (event.record.verified && passed.get(step.id) !== step.check) return "A step is verified without its check.";
      return step && isFinished(step) && "A step ended twice.";
    case "plan":
      return (
        event.reason && accepted === 0 && widens(plan.limits, event.plan.limits) && "The model widened the limits."
      );
    case "answer":
      return !requests.some(({ id }) => id === event.request) && "A request was closed twice.";
    case "run_ended":
      if (/undefined/.test(event.reason ?? "")) return "The reason makes no sense.";
      if (event.outcome === "failed" && !KNOWN_FAILURES.test(event.reason)) return "The engine itself failed.";
      return ["completed", "planned"].includes(event.outcome) && requests.length > 0 && "A request was left open.";
    default:
      return false;
  }
}
