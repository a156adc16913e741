import { expect, test } from "vitest";
import { defineTool } from "waymark";
import * as z from "zod";
import { call, done, eventsOf, gate, lastText, scriptedSession, together } from "../../../test/support/agents.ts";

async function withTools(script, options = {}, extra = {}) {
  const ran = [];
  const tool = (name, more = {}) =>
    defineTool({
      name,
      description: name,
      args: z.object({ tags: z.array(z.string()), note: z.string().optional() }),
      run: (args) => ran.push([name, args]),
      ...more,
    });
  const broken = tool("broken", { run: () => Promise.reject(new Error("out of ink")) });
  const tools = [tool("look", { readOnly: true, run: () => "the same" }), tool("change", extra), broken];
  const made = await scriptedSession(script, { tools, ...options });
  return {
    ...made,
    ran,
    results: async () => (await eventsOf(made.session, "call_ended")).map(({ output }) => output),
  };
}

const [look, change, broken] = ["look", "change", "broken"].map((name) => call(name, { tags: [] }));
const notRun = expect.stringMatching(/^Not run/);

test.each([
  ["changes in a row all run", [change, change, look], 2, ["1", "2", "the same"]],
  ["a change after a look-up is not run", [look, change, look], 0, ["the same", notRun, notRun]],
  ["nothing runs after a failure", [broken, change], 0, ["The tool failed: out of ink", notRun]],
])("in one reply, %s", async (_, calls, changes, outputs) => {
  const { session, ran, results } = await withTools([together(...calls), done()]);
  await session.run("Go").result;
  expect(ran).toHaveLength(changes);
  expect((await results()).slice(0, -1)).toEqual(outputs);
});

test("nothing runs after finish", async () => {
  const { session, ran, results } = await withTools([together(done(), change)]);
  expect((await session.run("Go").result).outcome).toBe("completed");
  expect([ran, await results()]).toEqual([[], ["Noted.", notRun]]);
});

test.each([
  ["an array sent as a JSON string", '{"tags":"[\\"a\\"]"}'],
  ["a code fence", '```json\n{"tags":["a"]}\n```'],
  ["null for an optional field", '{"tags":["a"],"note":null}'],
  ["one item in place of a list", '{"tags":"a"}'],
  ["a broken look-ahead", '{"progress":7,"next_moves":{},"tags":["a"]}'],
])("%s is mended", async (_, input) => {
  const { session, ran } = await withTools([{ calls: [{ name: "change", arguments: input }] }, done()]);
  await session.run("Go").result;
  expect(ran).toEqual([["change", { tags: ["a"] }]]);
});

test("empty and cut-off arguments run nothing, and stop the run after a few tries", async () => {
  let nth = 0;
  const { session, model, ran } = await withTools(() => ({
    calls: [{ name: "change", arguments: nth++ ? '{"tags":["a' : "{}" }],
  }));
  expect(await session.run("Go").result).toMatchObject({
    outcome: "failed",
    reason: expect.stringContaining("unusable replies"),
  });
  expect([ran, model.requests.length]).toEqual([[], 4]);
  expect(lastText(model.requests[1])).toMatch(/tags: /);
});

test("five identical calls with identical results pause the run", async () => {
  const { session, model } = await withTools(() => look);
  expect(await session.run("Go").result).toMatchObject({
    outcome: "paused",
    reason: expect.stringContaining("repeated"),
  });
  expect(model.requests).toHaveLength(5);
});

test.each([
  [{ maxMoves: 3 }, 3, /3 moves/],
  [{ maxTokens: 2500 }, 3, /2,500 tokens/],
])("the budget %j pauses a run, and a resume gets a new one", async (budget, moves, reason) => {
  const { session, model } = await withTools(() => ({ ...change, usage: { input: 900, output: 100 } }), budget);
  expect(await session.run("Go").result).toMatchObject({ outcome: "paused", reason: expect.stringMatching(reason) });
  await session.resume().result;
  expect(model.requests).toHaveLength(moves * 2);
});

test("a budget of time pauses a run", async () => {
  const { session } = await withTools(() => new Promise((resolve) => setTimeout(resolve, 5, change)), {
    maxMinutes: 0.001,
  });
  expect((await session.run("Go").result).reason).toMatch(/minutes/);
});

test("a tool that needs approval waits for it, and yes does not give it", async () => {
  const { session, ran, results } = await withTools([change, change, done()], { yes: true }, { needsApproval: true });
  expect(await session.run("Go").result).toMatchObject({
    outcome: "waiting",
    requests: [{ kind: "tool", tool: "change" }],
  });
  expect((await session.resume({ approve: false }).result).outcome).toBe("waiting");
  expect(ran).toEqual([]);
  expect((await session.resume({ approve: true }).result).outcome).toBe("completed");
  expect(await results()).toEqual([expect.stringContaining("did not allow"), "1", "Noted."]);
});

test("an abort stops a tool that ignores it, and the call is reported, not repeated", async () => {
  const hold = gate();
  let calls = 0;
  const run = () => hold.pass(calls++);
  const { session, model } = await withTools([together(change, change), done()], {}, { run });
  const controller = new AbortController();
  const { result } = session.run("Go", { signal: controller.signal });
  await hold.reached;
  controller.abort();

  expect((await result).outcome).toBe("interrupted");
  expect((await session.resume().result).outcome).toBe("completed");
  expect(model.requests[1].messages.slice(-2).map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Interrupted/),
    notRun,
  ]);
  expect(calls).toBe(1);
});

test("a result keeps only what its schema names", async () => {
  const typed = { result: z.object({ id: z.number() }), run: () => ({ id: 1, secret: "x" }) };
  const { session, results } = await withTools([change, done()], {}, typed);
  await session.run("Go").result;
  expect((await results())[0]).toBe('{"id":1}');
});
