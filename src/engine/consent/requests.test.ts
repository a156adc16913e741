import { expect, onTestFinished, test, vi } from "vitest";
import { defineTool } from "waymark";
import * as z from "zod";
import { call, done, eventWhere, scriptedAgent, scriptedSession } from "../../../test/support/agents.ts";
import { folder, put } from "../../../test/support/folders.ts";

test("a request for consent is withdrawn when a later run is allowed the command", async () => {
  const place = { project: folder(), store: `${folder()}/store.db` };
  const first = await scriptedSession([call("run_command", { command: "touch a", outside_sandbox: true })], place);
  expect((await first.session.run("Make a").result).requests).toMatchObject([{ kind: "outside" }]);

  const { agent } = scriptedAgent([done()], { ...place, allow: ["touch"] });
  const result = await (await agent.openSession(first.session.id)).resume().result;
  expect(result).toMatchObject({ outcome: "completed", requests: [] });
});

test("a request for trust is withdrawn when the settings no longer need it", async () => {
  const project = folder();
  put(project, { "waymark.json": '{"allow":["npm install"]}' });
  const { session } = await scriptedSession([{ text: "Hello." }], { project, settings: true });
  expect((await session.ask("Hello?").result).requests).toMatchObject([{ kind: "trust" }]);

  put(project, { "waymark.json": "{}" });
  expect(await session.resume().result).toMatchObject({ outcome: "completed", requests: [] });
});

test("an amendment that the user's edit has changed is asked about once, as it now is", async () => {
  const amendment = call("update_plan", { steps: [], remove: ["s2"], reason: "It is not needed." });
  const { session, apply } = await scriptedSession([amendment], { plan: "1. First\n2. Second\n" });
  await apply();
  await session.send({ type: "edit", revision: 1, edits: [{ type: "reword", id: "s2", title: "Vital" }] });
  expect((await session.resume().result).requests).toMatchObject([{ changes: [{ step: { title: "Vital" } }] }]);
});

test("a command that was approved runs, though the later run's flags allow less of it", async () => {
  const place = { project: folder(), store: `${folder()}/store.db` };
  const script = [call("run_command", { command: "touch a && mkdir b", outside_sandbox: true })];
  const first = await scriptedSession(script, { ...place, allow: ["touch"] });
  await first.session.run("Make both").result;

  const { agent } = scriptedAgent([done()], place);
  const result = await (await agent.openSession(first.session.id)).resume({ approve: true }).result;
  expect(result).toMatchObject({ outcome: "completed", records: [{ outside: ["touch a && mkdir b"] }] });
});

function payment(needsApproval) {
  const args = z.object({ to: z.string(), sum: z.number().default(1) });
  const paid = [];
  return {
    paid,
    tools: [defineTool({ name: "pay", description: "Pays", args, needsApproval, run: ({ to }) => paid.push(to) })],
  };
}

test("a request about a call decides it, though the later agent's tool needs no approval", async () => {
  const store = `${folder()}/store.db`;
  const { session } = await scriptedSession([call("pay", { to: "A" })], { store, tools: payment(true).tools });
  const { requests } = await session.run("Pay").result;

  const { paid, tools } = payment(false);
  const later = await scriptedAgent([done()], { store, tools }).agent.openSession(session.id);
  expect((await later.resume().result).requests).toEqual(requests);
  expect([(await later.resume({ approve: false }).result).outcome, paid]).toEqual(["completed", []]);
});

test("a second approval of one request does not approve the next", async () => {
  const { paid, tools } = payment(true);
  const { session } = await scriptedSession([call("pay", { to: "A" }), call("pay", { to: "B" })], { tools });
  const [{ id: request }] = (await session.run("Pay").result).requests;
  await session.resume({ approve: true, request }).result;
  await expect(session.resume({ approve: true, request }).result).rejects.toMatchObject({ code: "not_found" });
  expect(paid).toEqual(["A"]);
});

test("the wait for an answer is no part of a budget of time, and the work around it is", async () => {
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  // The last seconds let the run renew its lease.
  const pass = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000 - 5000).advanceTimersByTime(5000);
  const slowly = (reply) => () => pass(4) && reply;
  const script = [call("pay", { to: "A" }), call("recall", { about: "A" }), call("recall", { about: "B" }), done()];
  const options = { tools: payment(true).tools, attended: true, maxMinutes: 10 };
  const { session, model } = await scriptedSession(script.map(slowly), options);
  const run = session.run("Pay");
  const { request } = await eventWhere(session, ({ type }) => type === "request");
  pass(3 * 24 * 60);
  await session.send({ type: "answer", request: request.id, approved: true });
  expect([(await run.result).outcome, model.requests.length]).toEqual(["paused", 3]);
});
