import { describe, expect, test } from "vitest";
import { call, currentStep, done, eventsOf, scriptedSession, statuses } from "../../../test/support/agents.ts";

const plan = "1. Add the table\n2. Fill it\n";
const titles = ({ steps }) => steps.map(({ id, title }) => `${id} ${title}`);

describe("a numbered list leaves a plan as it is", () => {
  const list = { text: "1. src/db.ts\n2. src/seed.ts\n3. README.md" };

  test("when the plan is ready, and both the user and the model are told", async () => {
    const { session, model } = await scriptedSession([list, { text: "No." }], { plan });
    const before = (await session.view()).plan;
    const result = await session.plan("Which files will this touch?").result;
    await session.plan("Any others?").result;

    expect([result.plan, result.output]).toEqual([before, list.text]);
    expect((await eventsOf(session, "notice"))[0].text).toMatch(/not changed the plan/);
    expect(model.requests[1].text).toContain("Only update_plan");
  });

  test("when the plan is complete", async () => {
    const { session, apply } = await scriptedSession([done(), done(), list], { plan });
    const { plan: before } = await apply();
    expect((await session.plan("Which files did it touch?").result).plan).toEqual(before);
  });
});

describe("a step sent without its id is the same step", () => {
  test.each([
    ["Add the table", "add The  Table."],
    ["Создать таблицу", "СОЗДАТЬ таблицу"],
    ["Größe prüfen", "GRÖSSE PRÜFEN"],
  ])("where %s becomes %s", async (was, title) => {
    const { session } = await scriptedSession([call("update_plan", { steps: [{ title }] })], { plan: `1. ${was}` });
    await session.plan("Reword it").result;
    expect((await session.view()).revisions[1].changes).toMatchObject([{ type: "changed", fields: ["title"] }]);
  });

  test("in mid-run, so that nothing runs twice", async () => {
    const steps = [{ title: "add the table" }, { title: "fill it" }];
    const { model, apply } = await scriptedSession([done(), call("update_plan", { steps, reason: "Style." }), done()], {
      plan,
    });
    const result = await apply();
    expect([result.outcome, ...titles(result.plan)]).toEqual(["completed", "s1 Add the table", "s2 fill it"]);
    expect(model.requests.map(currentStep)).toEqual(["s1", "s2", "s2"]);
  });

  test("where titles repeat, or differ only in case", async () => {
    const steps = ["Test", "build", "Build", "Test"].map((title) => ({ title }));
    const { session } = await scriptedSession([call("update_plan", { steps })], {
      plan: "1. Test\n2. Build\n3. build\n4. Test",
    });
    const result = await session.plan("Swap the builds").result;
    expect(titles(result.plan)).toEqual(["s1 Test", "s3 build", "s2 Build", "s4 Test"]);
  });
});

test.each([
  ["Есть ошибки? Нет, всё чисто.", "completed"],
  ["有错误吗？没有。", "completed"],
  ["Any errors? No.", "completed"],
  ["Какой файл?»", "waiting"],
  ["**Which file?**\n", "waiting"],
])("the reply %j ends a task as %s", async (text, outcome) => {
  const { session } = await scriptedSession([{ text }]);
  expect((await session.run("Look").result).outcome).toBe(outcome);
});

describe("restoring a revision", () => {
  const rewrite = call("update_plan", { steps: [{ title: "Something else" }], notes: "New notes." });

  test("brings back its steps, ids and notes as a new revision, which can be taken back in turn", async () => {
    const { session } = await scriptedSession([rewrite], { plan });
    const first = (await session.view()).plan;
    const second = (await session.plan("Rewrite it").result).plan;

    await session.send({ type: "restore", to: 1, revision: 2 });
    expect(await session.view()).toMatchObject({
      plan: { ...first, revision: 3 },
      revisions: [{}, {}, { restored: 1 }],
    });
    await session.send({ type: "restore", to: 2, revision: 3 });
    expect((await session.view()).plan).toEqual({ ...second, revision: 4 });
  });

  test("brings back a deleted plan", async () => {
    const { session, apply } = await scriptedSession([done(), done()], { plan });
    await session.send({ type: "delete_plan", revision: 1 });
    await session.send({ type: "restore", to: 1 });
    expect(statuses((await apply()).plan)).toEqual(["completed", "completed"]);
  });

  test("keeps finished steps, and waits to be started", async () => {
    const { session, apply } = await scriptedSession([done()], { plan });
    await apply({ until: "1" });
    await session.send({ type: "edit", revision: 1, edits: [{ type: "reword", id: "s2", title: "Empty it" }] });
    await session.send({ type: "restore", to: 1, revision: 2 });

    const { outcome, plan: now } = await session.resume().result;
    expect([outcome, ...statuses(now), now.steps[1].title]).toEqual(["planned", "completed", "pending", "Fill it"]);
  });

  test("is refused where it is stale, unknown, the same, or would drop a finished step", async () => {
    const { session, apply } = await scriptedSession([rewrite, done()], { plan });
    await session.plan("Rewrite it").result;
    await apply();
    const restore = (to, revision = 2) => session.send({ type: "restore", to, revision });

    await expect(restore(1, 1)).rejects.toMatchObject({ code: "stale" });
    await expect(restore(7)).rejects.toThrow("There is no revision 7. The latest is 2.");
    await expect(restore(2)).rejects.toThrow(/already says/);
    await expect(restore(1)).rejects.toThrow(/Step 1 is completed. Undo it/);
  });
});
