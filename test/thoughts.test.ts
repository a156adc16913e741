import { expect, it } from "vitest";
import { foldTranscript } from "../src/present/transcript.ts";
import { eventsOf, scriptedSession } from "./support/agents.ts";
import { machine } from "./support/cli.ts";
import { modelServer } from "./support/model-server.ts";

const THOUGHTS = "**Weighing it**\n\nAt \x1b[31mlength.";

it("prints one line of the thoughts on stderr, or all of them with --thoughts", async () => {
  const { run } = await machine({ model: await modelServer(() => ({ reasoning: THOUGHTS, text: "Yes." })) });
  const [folded, whole] = [await run(["ask", "Is it?"]), await run(["ask", "Is it?", "--thoughts"])];
  expect([folded.stdout, whole.stdout]).toEqual(["Yes.\n", "Yes.\n"]);
  expect(folded.stderr).toContain("Thoughts: Weighing it\n");
  expect(folded.stderr).not.toContain("length");
  expect(whole.stderr).toMatch(/│ At [^\n]*length\./);
  expect(whole.stderr).not.toContain("\x1b");
});

it("gives a program the thoughts as they come and in the move, and never as the output", async () => {
  const { session } = await scriptedSession([{ thoughts: THOUGHTS, text: "Yes." }]);
  const run = session.ask("Is it?");
  const events = [];
  for await (const event of run) events.push(event);
  expect(events.filter((event) => !event.seq).map(({ type, text }) => [type, text])).toEqual([
    ["thought", THOUGHTS],
    ["text", "Yes."],
  ]);
  expect((await run.result).output).toBe("Yes.");
  for (const source of [events, await eventsOf(session)]) {
    expect(foldTranscript([], source).slice(-3, -1)).toMatchObject([
      { kind: "thought", text: THOUGHTS, streaming: false },
      { kind: "reply", text: "Yes." },
    ]);
  }
});

it("drops the thoughts of a try that failed", async () => {
  const { options } = await modelServer([
    { status: 200, body: 'data: {"choices":[{"delta":{"reasoning":"First"}}]}\n\n' },
    { text: "Yes." },
  ]);
  const { session } = await scriptedSession([], options);
  const thoughts = [];
  for await (const event of session.ask("Is it?")) if (event.type === "thought") thoughts.push(event);
  expect(thoughts).toMatchObject([{ text: "First" }, { text: "", restart: true }]);
  expect(foldTranscript([], thoughts)).toEqual([]);
});
