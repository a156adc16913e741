import { describe, expect, test } from "vitest";
import { defineTool, parsePlan } from "waymark";
import * as z from "zod";
import { call, currentStep, done, gate, lastText, scriptedSession, statuses } from "../../../test/support/agents.ts";
import { folder } from "../../../test/support/folders.ts";

const plan = "1. First\n2. Second\n3. Third\n";
const question = call("ask_user", { question: "Which?" });
const amend = (change) => call("update_plan", { steps: [], reason: "It is needed.", ...change });

/** These replies, and then `finish` for ever. */
function thenDone(...replies) {
  return (request) => {
    const reply = replies.shift() ?? done();
    return typeof reply === "function" ? reply(request) : reply;
  };
}

describe("steps keep their order", () => {
  test("an undone step is done again before the later one that was under way", async () => {
    const { session, model, apply } = await scriptedSession(thenDone(done(), question), { plan });
    await apply();
    await session.send({ type: "undo", step: "1" });

    expect((await session.resume().result).outcome).toBe("completed");
    expect(model.requests.slice(2).map(currentStep)).toEqual(["s1", "s2", "s3"]);
  });

  test("a step that the user puts before the one under way runs first", async () => {
    const { session, model, apply } = await scriptedSession(thenDone(question), { plan });
    await apply();
    await session.send({ type: "edit", revision: 1, edits: [{ type: "move", id: "s3", before: "s1" }] });

    expect((await session.resume().result).outcome).toBe("completed");
    expect(model.requests.slice(1).map(currentStep)).toEqual(["s3", "s1", "s2"]);
  });
});

describe("running up to a step", () => {
  test("still stops when that step is removed", async () => {
    const { apply } = await scriptedSession(thenDone(amend({ remove: ["s2"] })), { plan, yes: true });
    const { outcome, plan: after } = await apply({ until: "2" });
    expect([outcome, statuses(after)]).toEqual(["paused", ["completed", "pending"]]);
  });

  test("is forgotten once the plan is complete", async () => {
    const { session, apply } = await scriptedSession(thenDone(), { plan });
    await apply({ until: "3" });
    await session.send({ type: "edit", revision: 1, edits: [{ type: "add", step: { title: "Fourth" } }] });
    expect((await session.resume().result).outcome).toBe("completed");
  });
});

describe("the model cannot", () => {
  const checks = { strict: () => false, lax: () => true };
  const guarded = '---\nonly: ["src/**"]\n---\n1. First\n   - check: `strict`\n';

  test("verify a step by swapping it, with nobody looking, for one with an easier check", async () => {
    const swap = amend({ steps: [{ title: "First, anew", check: "lax" }], remove: ["s1"] });
    const { apply } = await scriptedSession(thenDone(swap), { plan: guarded, checks, yes: true });
    expect((await apply()).records).toMatchObject([{ outcome: "completed", verified: false }]);
  });

  test.each([
    ["widen the limits", { steps: [{ id: "s1" }], limits: { only: ["**"] } }],
    ["change a check", { steps: [{ id: "s1", check: "lax" }] }],
  ])("%s of an agreed plan by planning again and going straight on", async (_, proposal) => {
    const script = thenDone(question, call("update_plan", proposal));
    const { session, apply } = await scriptedSession(script, { plan: guarded, checks });
    await apply();
    const result = await session.run("Try another way", { plan: true }).result;
    expect(result).toMatchObject({ outcome: "waiting", plan: { status: "ready" }, records: [] });
  });

  test("start a plan that the user only imported", async () => {
    const script = thenDone(question, amend({ steps: [{ title: "More" }] }));
    const { session } = await scriptedSession(script);
    await session.run("Do something").result;
    await session.send({ type: "import", plan: parsePlan(plan) });
    expect(await session.resume().result).toMatchObject({ plan: { status: "ready" }, requests: [] });
  });

  test("stretch its budget of moves by adding steps", async () => {
    let moves = 0;
    const more = amend({ steps: [{ title: "More" }, { title: "Yet more" }] });
    const script = () => (++moves === 1 ? more : call("recall", { about: `topic ${moves}` }));
    const { apply } = await scriptedSession(script, { plan: "1. Only\n" });
    expect((await apply()).reason).toMatch(/budget of 220 moves/);
  });
});

describe("while the model plans", () => {
  test("a step that the user adds is not lost to a list that was written without it", async () => {
    const hold = gate();
    const list = (...ids) => call("update_plan", { steps: ids.map((id) => ({ id })) });
    const script = [() => hold.pass(list("s2", "s1", "s3")), list("s2", "s1", "s3", "mine")];
    const { session, model } = await scriptedSession(script, { plan });
    const { result } = session.plan("Swap the first two");
    await hold.reached;
    await session.send({ type: "edit", revision: 1, edits: [{ type: "add", step: { id: "mine", title: "Mine" } }] });
    hold.open();

    expect((await result).plan.steps.map(({ id }) => id)).toEqual(["s2", "s1", "s3", "mine"]);
    expect(lastText(model.requests[1])).toContain("Mine");
  });

  test("skipping a step does not end the user's turn", async () => {
    const hold = gate();
    const tools = [defineTool({ name: "look", description: "", args: z.object({}), readOnly: true, run: hold.pass })];
    const { session } = await scriptedSession([call("look"), { text: "It is fine." }], { plan, tools });
    const { result } = session.plan("Is it fine?");
    await hold.reached;
    await session.send({ type: "skip", step: "3" });
    hold.open();
    expect((await result).output).toBe("It is fine.");
  });
});

test("a list that was read as the plan is not said to await the user once it has started", async () => {
  const { session, model, apply } = await scriptedSession(thenDone({ text: "1. Add the table\n2. Fill it" }));
  await session.plan("Make a table").result;
  await apply();
  expect(model.requests[1].text).not.toContain("awaits the user");
});

test("a skip can be undone and restored, and the plan then goes on as it is shown", async () => {
  const { session } = await scriptedSession(thenDone(), { plan: "1. Only\n" });
  await session.send({ type: "skip", step: "1" });
  await session.send({ type: "undo", step: "1" });
  await session.send({ type: "redo" });
  expect(statuses((await session.view()).plan)).toEqual(["skipped"]);

  await session.send({ type: "undo", step: "1" });
  expect(statuses((await session.run("Go on").result).plan)).toEqual(["completed"]);
});

test("a plan that completes is not reported with the outcome of an earlier task", async () => {
  const script = thenDone(done(), call("finish", { outcome: "failed", summary: "No." }));
  const { session, apply } = await scriptedSession(script, { plan: "1. Only\n" });
  await apply();
  await session.run("Something else").result;
  await session.send({ type: "undo", step: "1" });
  expect((await session.resume().result).outcome).toBe("completed");
});

test("a check cannot be barred by an amendment that nobody accepted", async () => {
  const script = thenDone(amend({ limits: { never_run: ["test"] } }));
  const { apply } = await scriptedSession(script, { plan: "1. Only\n   - check: `test -f a`\n", project: folder() });
  expect(await apply()).toMatchObject({ outcome: "waiting", requests: [{ kind: "amendment" }] });
});
