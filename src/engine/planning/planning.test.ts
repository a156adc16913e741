import { expect, test } from "vitest";
import { defineTool } from "waymark";
import * as z from "zod";
import { call, done, eventsOf, lastText, scriptedSession, statuses } from "../../../test/support/agents.ts";

const twoSteps = call("update_plan", {
  title: "Greet",
  steps: [
    { id: "a", title: "Write it", details: "Keep it short." },
    { id: "b", title: "Send it" },
  ],
});

function outbox() {
  const sent = [];
  const tools = [
    defineTool({ name: "list_sent", description: "Lists.", args: z.object({}), readOnly: true, run: () => sent }),
    defineTool({
      name: "send",
      description: "Sends.",
      args: z.object({ to: z.string() }),
      run: ({ to }) => sent.push(to),
    }),
  ];
  return { sent, tools };
}

test("a plan is made and applied with custom tools and no project folder", async () => {
  const { sent, tools } = outbox();
  const plan = call("update_plan", { steps: [{ title: "Send it", check: "was_sent" }] });
  const { session, apply } = await scriptedSession([call("list_sent"), plan, call("send", { to: "ann" }), done()], {
    tools,
    checks: { was_sent: () => sent.length === 1 },
  });

  const planned = await session.plan("Greet Ann").result;
  expect(planned).toMatchObject({ outcome: "planned", plan: { task: "Greet Ann", status: "ready", revision: 1 } });
  expect(sent).toEqual([]);

  expect(await apply()).toMatchObject({
    outcome: "completed",
    plan: { status: "completed", steps: [{ verified: true }] },
  });
  expect(sent).toEqual(["ann"]);
});

test("in Plan mode a tool that changes things is neither offered nor callable, and planning goes on", async () => {
  const { sent, tools } = outbox();
  const { session, model } = await scriptedSession([call("send", { to: "ann" }), done(), twoSteps], {
    tools,
    yes: true,
    allow: ["*"],
  });

  expect((await session.plan("Greet").result).outcome).toBe("planned");
  expect(sent).toEqual([]);
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(["list_sent", "ask_user", "update_plan"]);
  expect(model.requests.slice(1).map(lastText)).toEqual([
    expect.stringMatching(/^Refused: send/),
    expect.stringMatching(/^Refused: finish/),
  ]);
});

test.each(["yes", "да", "sim", "Yes, go ahead!"])("%s does not start a ready plan, and gets a hint", async (word) => {
  const { session } = await scriptedSession([twoSteps]);
  await session.plan("Greet").result;

  expect(await session.resume({ message: word }).result).toMatchObject({
    outcome: "planned",
    plan: { status: "ready" },
  });
  expect((await session.view()).mode).toBe("plan");
  expect((await eventsOf(session, "notice")).at(-1).text).toMatch(/waymark apply/);
});

test("a yes that answers the model's own question reaches the model", async () => {
  const { session, model } = await scriptedSession([twoSteps, { text: "Shall I add a test?" }, twoSteps]);
  await session.plan("Greet").result;
  await session.plan("Is it enough?").result;
  await session.plan("yes").result;
  expect(lastText(model.requests[2])).toBe("yes");
});

test("a stale revision is refused, with the difference", async () => {
  const { session, model } = await scriptedSession([twoSteps]);
  await session.plan("Greet").result;
  await session.send({ type: "edit", revision: 1, edits: [{ type: "delete", id: "b" }] });

  await expect(session.apply({ revision: 1 }).result).rejects.toMatchObject({
    code: "stale",
    message: expect.stringContaining("- Send it"),
  });
  await expect(session.send({ type: "edit", revision: 1, edits: [] })).rejects.toMatchObject({ code: "stale" });
  await expect(session.run("go").result).rejects.toMatchObject({ code: "stale" });
  expect(model.requests).toHaveLength(1);
});

test("a step that the user deleted does not run", async () => {
  const { session, model, apply } = await scriptedSession([twoSteps, done()]);
  await session.plan("Greet").result;
  await session.send({ type: "edit", revision: 1, edits: [{ type: "delete", id: "b" }] });

  expect(statuses((await apply()).plan)).toEqual(["completed"]);
  expect(model.requests[1].text).not.toContain("Send it");
});

test("feedback revises the plan, keeps the user's edits and reuses no id", async () => {
  const revised = call("update_plan", {
    steps: [
      { id: "b", title: "Brand new" },
      { id: "a", title: "Write it well" },
    ],
  });
  const { session, model } = await scriptedSession([twoSteps, revised]);
  await session.plan("Greet").result;
  const edits = [
    { type: "reword", id: "a", details: "In verse." },
    { type: "delete", id: "b" },
  ];
  await session.send({ type: "edit", revision: 1, edits });
  const { plan } = await session.plan("Do it well").result;

  expect(lastText(model.requests[1])).toContain("In verse.");
  expect(plan).toMatchObject({
    revision: 3,
    task: "Greet",
    steps: [{ title: "Brand new" }, { id: "a", title: "Write it well", details: "In verse." }],
  });
  expect(plan.steps[0].id).not.toBe("b");
});

test("a numbered list of steps is the plan, and one of questions is a reply", async () => {
  const questions = "1. Which provider? 2. How many retries?";
  const { session } = await scriptedSession([{ text: questions }, { text: "1. Add the client\n2. Add the retries" }]);

  expect(await session.plan("Add mail").result).toMatchObject({
    outcome: "waiting",
    output: questions,
    plan: undefined,
  });
  const { outcome, plan } = await session.resume({ message: "SES, three" }).result;
  expect([outcome, plan.task, ...plan.steps.map(({ title }) => title)]).toEqual([
    "planned",
    "Add mail",
    "Add the client",
    "Add the retries",
  ]);
});

test("a question waits in the log, and its answer reaches planning and every later step", async () => {
  const question = call("ask_user", { question: "Which tone?", options: ["warm", "formal"] });
  const { session, model, apply } = await scriptedSession([question, twoSteps, done(), done()]);

  expect(await session.plan("Greet").result).toMatchObject({
    outcome: "waiting",
    requests: [{ question: "Which tone?" }],
  });
  expect((await session.resume().result).outcome).toBe("waiting");
  await session.resume({ message: "2" }).result;
  await apply();

  expect(lastText(model.requests[1])).toMatch(/2.*formal/);
  expect(model.requests[2].text).toContain("Which tone?\n1. warm\n2. formal\n\nUser: 2");
});

test("what was said in Chat is sent along when the user switches to Agent", async () => {
  const { session, model } = await scriptedSession([{ text: "Either a queue or a cron job." }, done()]);
  expect(await session.ask("How?").result).toMatchObject({
    outcome: "completed",
    output: "Either a queue or a cron job.",
  });
  await session.run("do the second").result;

  expect(model.requests[0].tools).toEqual([]);
  expect(model.requests[1].text).toContain("Either a queue or a cron job.");
});

test("the caller's limits are written into the plan, and the model cannot widen them", async () => {
  const wide = call("update_plan", { steps: [{ title: "Do" }], limits: { only: ["**"], never_run: ["make"] } });
  const { session } = await scriptedSession([wide], { limits: { only: ["src/**"], never: ["*.lock"] } });
  expect((await session.plan("Go").result).plan.limits).toEqual({
    only: ["src/**"],
    never: ["*.lock"],
    never_run: ["make"],
  });
});

test("planning has its own model, and run with a plan goes straight on", async () => {
  const { model: planModel } = await scriptedSession([twoSteps]);
  const { session, model } = await scriptedSession([done(), done()], { planModel });

  expect(statuses((await session.run("Greet", { plan: true }).result).plan)).toEqual(["completed", "completed"]);
  expect([planModel.requests.length, model.requests.length]).toEqual([1, 2]);
});

test("with no plan, Agent mode may publish one and walk it", async () => {
  const { session } = await scriptedSession([twoSteps, done(), done()]);
  expect(await session.run("Greet").result).toMatchObject({
    outcome: "completed",
    plan: { task: "Greet", status: "completed" },
  });
});

test("a fork has the plan and the dialogue, and leaves the first session as it was", async () => {
  const { session, model } = await scriptedSession([{ text: "To whom?" }, twoSteps, done(), done()]);
  await session.plan("Greet").result;
  await session.plan("To Ann").result;
  const fork = await session.fork({ revision: 1 });

  expect((await fork.apply({ revision: 1 }).result).outcome).toBe("completed");
  expect(model.requests[2].text).toContain("User: To Ann");
  expect(await session.view()).toMatchObject({ mode: "plan", plan: { status: "ready" } });
});

test("in a fork, finished steps stay finished but are not verified", async () => {
  const plan = "1. Write it\n   - check: is_right\n2. Send it";
  const { session, apply } = await scriptedSession([done()], { plan, checks: { is_right: () => true } });
  expect((await apply({ until: "1" })).plan.steps[0].verified).toBe(true);

  const { plan: copy } = await (await session.fork({ revision: 1 })).view();
  expect(statuses(copy)).toEqual(["completed", "pending"]);
  expect(copy.steps[0].verified).toBeUndefined();
});

test("a new task after a completed plan gets a new plan, whose revision goes on counting", async () => {
  const { session, apply } = await scriptedSession([twoSteps, done(), done(), twoSteps]);
  await session.plan("Greet").result;
  await apply();
  const { plan, records } = await session.plan("Greet Bob too").result;
  expect([plan.task, plan.revision, statuses(plan), records]).toEqual(["Greet Bob too", 2, ["pending", "pending"], []]);
});
