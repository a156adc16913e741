import { expect, test } from "vitest";
import { done, eventsOf, scriptedSession } from "../../../test/support/agents.ts";
import { modelServer } from "../../../test/support/model-server.ts";
import { foldTranscript } from "../../present/transcript.ts";

const endless = { text: "The first half", stall: true };

async function served(script, options = {}) {
  const server = await modelServer(script);
  return { server, ...(await scriptedSession([], { ...server.options, ...options })) };
}

async function stopAfter(session, words, run) {
  for await (const event of run)
    if (event.type === "text" && event.text.includes(words)) await session.send({ type: "interrupt" });
  return run.result;
}

test("a stopped reply stays, marked so, and the model has it in this conversation and in the next", async () => {
  const { session, server } = await served([endless, { text: "The rest." }, done()]);
  expect((await stopAfter(session, "half", session.ask("Explain"))).outcome).toBe("interrupted");
  expect(foldTranscript([], await eventsOf(session)).filter(({ kind }) => kind === "reply")).toMatchObject([
    { text: "The first half", stopped: true },
  ]);

  await session.resume().result;
  await session.run("Do it").result;
  expect(server.requests[1].messages.slice(1)).toMatchObject([
    { role: "assistant", text: "The first half" },
    { role: "user", text: expect.stringContaining("was stopped") },
  ]);
  expect(server.requests[2].text).toContain("You: The first half\n\nYour reply was stopped");
});

test("a stopped list does not become the plan", async () => {
  const { session } = await served([{ text: "1. Add the table\n2. Fill it", stall: true }]);
  expect(await stopAfter(session, "Fill", session.plan("Plan"))).toMatchObject({
    outcome: "interrupted",
    plan: undefined,
  });
});

test("a reply that never ends is stopped at the budget of time", async () => {
  const { session } = await served([endless], { maxMinutes: 0.02 });
  expect(await session.ask("Explain").result).toMatchObject({
    outcome: "paused",
    reason: expect.stringContaining("budget of 0.02 minutes"),
  });
});

test("a budget of years does not stop a reply", async () => {
  const { session } = await served([{ text: "One two three", wordDelay: 5 }], { maxMinutes: 1e7 });
  expect((await session.ask("Count").result).outcome).toBe("completed");
});
