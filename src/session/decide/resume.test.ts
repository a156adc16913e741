import { expect, test } from "vitest";
import { call, done, eventsOf, scriptedSession } from "../../../test/support/agents.ts";

const question = call("ask_user", { question: "Which?" });
const failure = () => {
  throw new Error("Out of order");
};

test.each([
  ["a provider's failure", failure, "failed"],
  ["an open question", question, "waiting"],
  ["a question in words", { text: "Which one?" }, "waiting"],
  ["a task that the model gave up", call("finish", { outcome: "failed", summary: "No." }), "failed"],
])("after %s and a change of mode, resume asks the model, once", async (_, first, outcome) => {
  const { session, model } = await scriptedSession([first, { text: "Here it is." }]);
  expect((await session.run("Greet Ann").result).outcome).toBe(outcome);
  await session.send({ type: "mode", mode: "chat" });

  expect(await session.resume().result).toMatchObject({ outcome: "completed", output: "Here it is." });
  expect(model.requests[1].text).toContain("Greet Ann");
  await session.resume().result;
  expect(model.requests).toHaveLength(2);
});

test("a question returns after a change of mode and back", async () => {
  const { session } = await scriptedSession([question]);
  await session.plan("Greet").result;
  for (const mode of ["chat", "plan"]) await session.send({ type: "mode", mode });
  expect(await session.resume().result).toMatchObject({ outcome: "waiting", requests: [{ question: "Which?" }] });
});

test("resume tries a task again that the model gave up", async () => {
  const { session } = await scriptedSession([call("finish", { outcome: "failed", summary: "No." }), done()]);
  await session.run("Greet").result;
  expect((await session.resume().result).outcome).toBe("completed");
});

test("failed feedback on a ready plan is not carried out in Agent mode", async () => {
  const { session, model } = await scriptedSession([failure], { plan: "1. Only\n" });
  await session.plan("Drop the table too").result;
  await session.send({ type: "mode", mode: "agent" });
  expect([(await session.resume().result).outcome, model.requests.length]).toEqual(["planned", 1]);
});

test("outside Agent mode, resume says how a stopped plan goes on", async () => {
  const { session, apply } = await scriptedSession([question], { plan: "1. Only\n" });
  await apply();
  await session.send({ type: "mode", mode: "plan" });
  await session.resume().result;
  expect((await eventsOf(session, "notice")).at(-1).text).toMatch(/only in Agent mode/);

  await session.send({ type: "mode", mode: "agent" });
  expect((await session.resume().result).requests).toMatchObject([{ question: "Which?" }]);
});
