import { expect, test } from "vitest";
import { defineTool } from "waymark";
import * as z from "zod";
import {
  call,
  currentStep,
  done,
  lastText,
  scriptedAgent,
  scriptedSession,
  together,
} from "../../../test/support/agents.ts";
import { folder, put } from "../../../test/support/folders.ts";

const tools = [
  defineTool({
    name: "look",
    description: "Looks.",
    args: z.object({ at: z.number() }),
    readOnly: true,
    run: ({ at }) => "x".repeat(at),
  }),
];
const plan = "## Task\nResearch «tides», then report.\n## Steps\n1. Research\n2. Draft\n3. Report\n";
const costing = (input, reply) => ({ ...reply, usage: { input } });
const isFresh = (request) => request.messages.length === 1;

test("past 60,000 tokens a step starts from the brief, with no hand-over note", async () => {
  const { model, apply } = await scriptedSession([costing(61_000, done("Found three sources.")), done(), done()], {
    plan,
  });
  await apply();

  expect(model.requests.map(isFresh)).toEqual([true, true, false]);
  for (const text of [
    "Research «tides», then report.",
    "1. [completed] Research",
    "2. [in_progress] Draft",
    "3. [pending] Report",
    "Found three sources.",
  ]) {
    expect(model.requests[1].text).toContain(text);
  }
});

test("the report's request holds the draft whole after a restart, and the last output is the result", async () => {
  const draft = Array.from({ length: 1500 }, (_, line) => `Line ${line} of the draft.`).join("\n");
  const { model, apply } = await scriptedSession(
    [done("Read."), costing(12_000, done("Drafted.", draft)), done("Sent.", "The report.")],
    { plan, context: 20_000 },
  );

  expect((await apply()).output).toBe("The report.");
  expect(isFresh(model.requests[2])).toBe(true);
  expect(lastText(model.requests[2])).toContain(draft);
});

test("at 80% of the window the model writes a hand-over note, and planning stays planning", async () => {
  const script = [
    costing(8100, call("look", { at: 1 })),
    { text: "The tables are in tides.csv." },
    call("update_plan", { steps: [{ title: "Do" }] }),
  ];
  const { session, model } = await scriptedSession(script, { tools, context: 10_000 });

  expect((await session.plan("Study tides").result).outcome).toBe("planned");
  const [first, asked, fresh] = model.requests;
  expect(lastText(asked)).toMatch(/hand-over note/);
  expect([isFresh(fresh), fresh.system, fresh.tools]).toEqual([true, first.system, first.tools]);
  expect(lastText(fresh)).toMatch(/Study tides[\s\S]*The tables are in tides\.csv\.[\s\S]*Plan mode/);
});

test("a result that would fill the window keeps its head and tail, and says what is left out", async () => {
  const { session, model } = await scriptedSession([call("look", { at: 500_000 }), done()], { tools, context: 10_000 });
  await session.run("Look").result;
  expect(lastText(model.requests[1])).toMatch(
    /^x{5000}\n\[… 490000 characters left out …\]\nx{5000}\n.*Ask for a smaller part/,
  );
});

test("a brief that is too long shortens far-off steps and old records, and recall returns them", async () => {
  const steps = Array.from(
    { length: 60 },
    (_, index) => `${index + 1}. Step ${index + 1}\n   ${`Detail ${index + 1}. `.repeat(30)}`,
  );
  const script = (request) => {
    if (currentStep(request) === "s60" && !request.messages.some(({ name }) => name === "recall"))
      return call("recall", { about: "s1" });
    return costing(5000, done(`Summary ${currentStep(request)}.\nIts second line.`));
  };
  const { model, apply } = await scriptedSession(script, {
    plan: `---\nnever: [".env"]\n---\n## Task\nAll of it.\n## Steps\n${steps.join("\n")}`,
    context: 8000,
  });
  expect((await apply()).outcome).toBe("completed");

  const last = model.requests.at(-1);
  expect(last.messages[0].text).toMatch(/All of it\.[\s\S]*Never write: \.env[\s\S]*Detail 60\./);
  expect(last.messages[0].text).not.toContain("Detail 1.");
  expect(lastText(last)).toMatch(/Detail 1\.[\s\S]*Summary s1\.\nIts second line\./);
  expect(Math.max(...model.requests.map(({ text }) => text.length))).toBeLessThan(8000 * 4);
});

test.each(["plan", "ask"])("what the user says to %s is not cut to fit: the run says so", async (verb) => {
  const { session, model } = await scriptedSession([], { context: 4000 });
  expect(await session[verb]("word ".repeat(10_000)).result).toMatchObject({
    outcome: "failed",
    reason: expect.stringContaining("does not fit"),
  });
  expect(model.requests).toEqual([]);
});

test("results that together would overflow the window still reach the model, which is told what to do", async () => {
  const looks = together(...[1, 2, 3, 4, 5].map((index) => call("look", { at: 50_000 + index })));
  const { session, model } = await scriptedSession([looks, { text: "A note." }, done()], { tools, context: 10_000 });
  await session.run("Look").result;
  const results = model.requests[1].messages.filter(({ role }) => role === "tool");
  expect(results.map(({ text }) => /Ask for a smaller part/.test(text))).toEqual([true, true, true, true, true]);
  expect(model.requests[1].text.length).toBeLessThan(10_000 * 4);
});

test("a file that is too long for the window is read in pages, with no line missed", async () => {
  const project = folder();
  const lines = Array.from({ length: 600 }, (_, index) => `строка номер ${index + 1};`);
  put(project, { "a.txt": lines.join("\n") });
  let read = "";
  const script = (request) => {
    const { role, text } = request.messages.at(-1);
    if (role === "tool") read += text;
    const offset = Number([...read.matchAll(/номер (\d+);/g)].at(-1)?.[1] ?? 0) + 1;
    return offset > 600 ? done() : { ...call("read_file", { path: "a.txt", offset }), usage: { input: 1 } };
  };
  const { session, model } = await scriptedSession(script, { project, context: 12_000 });
  await session.run("Read a.txt").result;
  expect(lastText(model.requests[1])).toMatch(/offset/);
  expect(lastText(model.requests[1])).not.toMatch(/left out/);
  expect(lines.filter((line) => !read.includes(line)).length).toBe(0);
});

test("a shortened brief that only just fits is sent, and not written over and over", async () => {
  const { agent } = scriptedAgent(() => ({ text: "Well?" }), { context: 4000 });
  const attachments = [{ kind: "text", name: "a", text: "y".repeat(20_000) }];
  const planned = async (length) => {
    const run = (await agent.createSession()).plan("x".repeat(length), { attachments });
    let notices = 0;
    for await (const event of run) if (event.type === "notice") expect(++notices).toBe(1);
    return run.result;
  };
  const needed = Number((await planned(20_000)).reason.match(/about (\d+) tokens/)[1]);
  expect((await planned(20_000 - (needed - 4000 * 0.95) * 4)).outcome).toBe("waiting");
});

test("the brief of a very long plan stays small enough for a conversation to span steps", async () => {
  const steps = Array.from({ length: 1000 }, (_, index) => `${index + 1}. ${"Port one more module. ".repeat(9)}\n`);
  const { model, apply } = await scriptedSession(() => done(), { plan: steps.join("") });
  await apply({ until: "3" });
  expect(model.requests.map(isFresh)).toEqual([true, false, false]);
});
