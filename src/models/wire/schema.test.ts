import fc from "fast-check";
import { expect, it } from "vitest";
import { AHEAD, continued, FINISH, READ, servedModel, toolSpec } from "../../../test/support/model-port.ts";
import { initialCapabilities } from "./capabilities.ts";
import { schemaCodec } from "./schema.ts";

const HELLO = [{ role: "user", text: "Hello" }];
const served = (script) => servedModel("openai-compatible", script, { wire: "schema" });
const written = (action) => ({ verbatim: true, text: JSON.stringify({ ...AHEAD, action }, null, 2) });
const actionsIn = ({ format }) => format.properties.action.anyOf.map(({ properties }) => properties);

it("offers each tool as an action with `tool` first, and describes it in the prompt", async () => {
  const { ask, requests } = await served([written({ tool: "finish", summary: "Done" })]);
  await ask({ tools: [READ, FINISH] });
  expect(actionsIn(requests[0]).map(Object.keys)).toEqual([
    ["tool", "path", "limit"],
    ["tool", "summary"],
  ]);
  expect(requests[0].system).toContain("- read_file {path: string, limit?: integer}\n  The read_file tool.");
});

it("bounds the look-ahead and short strings, and leaves a file's contents free", async () => {
  const { ask, requests } = await served([{ text: "Ok" }]);
  await ask({ tools: [toolSpec("write_file", { path: { type: "string" }, content: { type: "string" } })] });
  expect(requests[0].format.properties.next_moves).toMatchObject({ maxItems: 5, items: { maxLength: 120 } });
  const [{ path, content }] = actionsIn(requests[0]);
  expect([path.maxLength, content.maxLength]).toEqual([300, undefined]);
});

it("asks for no look-ahead where the tools ask for none", async () => {
  const { ask, requests } = await served([{ calls: [{ name: "wait" }] }]);
  const { calls } = await ask({ tools: [{ name: "wait", description: "Waits.", schema: { type: "object" } }] });
  expect([calls[0].input, requests[0].format.required]).toEqual(["{}", ["action"]]);
  expect(requests[0].system).not.toMatch(/progress|next_moves/);
});

it("lets the model answer in words where it cannot finish, and streams only those words", async () => {
  const text = 'Use "b",\nnot a.';
  const { ask, shown } = await served([written({ tool: "reply", text })]);
  expect(await ask()).toMatchObject({ text, calls: [] });
  expect(shown()).toBe(text);
});

it("streams any answer rightly, wherever the pieces break", () => {
  const codec = schemaCodec(initialCapabilities("schema"));
  const escaped = (json) => json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const property = fc.property(fc.string({ unit: "binary" }), fc.integer({ min: 1, max: 9 }), (text, size) => {
    const { shown } = codec({ system: "", tools: [READ], messages: [] });
    const json = escaped(JSON.stringify({ ...AHEAD, action: { tool: "reply", text } }));
    const pieces = json.match(new RegExp(`.{1,${size}}`, "g")).map(shown);
    expect(pieces.join("")).toBe(text);
    expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

it("is plain text where there are no tools", async () => {
  const { ask, requests, shown } = await served([{ text: "Hi there" }]);
  expect(await ask({ tools: [] })).toMatchObject({ text: "Hi there" });
  expect([shown(), requests[0].system, requests[0].format]).toEqual(["Hi there", "Be brief.", undefined]);
});

it("replays a move as it was written, and lets the roles alternate", async () => {
  const move = written({ tool: "read_file", path: "a" });
  const { ask, requests } = await served([move, move]);
  await ask({ messages: [...continued(HELLO, await ask()), { role: "user", text: "Go on" }] });
  expect(requests[1].messages).toEqual([
    ...HELLO,
    { role: "assistant", text: move.text, calls: [] },
    { role: "user", text: "Result of read_file:\ncontents\n\nGo on" },
  ]);
});

it("takes null for an optional argument that is left out, at any depth", async () => {
  const steps = {
    type: "array",
    items: { properties: { id: {}, check: { type: ["string", "null"] } }, required: ["id"] },
  };
  const { ask } = await served([written({ tool: "edit", title: null, steps: [{ id: null, check: null }] })]);
  const { calls } = await ask({ tools: [toolSpec("edit", { title: { type: "string" }, steps }, ["steps"])] });
  expect(JSON.parse(calls[0].input)).toEqual({ ...AHEAD, steps: [{ id: null }] });
});

it("copes with a tool named reply and an argument named tool", async () => {
  const { ask, requests } = await served([{ calls: [{ name: "reply", arguments: { ...AHEAD, tool: "saw" } }] }]);
  const { calls } = await ask({ tools: [toolSpec("reply", { tool: { type: "string" } })] });
  expect([calls[0].name, JSON.parse(calls[0].input)]).toEqual(["reply", { ...AHEAD, tool: "saw" }]);
  expect(actionsIn(requests[0]).map(({ tool }) => tool.enum[0])).toEqual(["reply", "reply_to_user"]);
});

it("makes no call of a move that was cut short, or of text that is no move", async () => {
  const { ask } = await served([
    { ...written({ tool: "read_file", path: "a" }), truncated: true },
    { verbatim: true, text: "I would {rather} not." },
  ]);
  expect(await ask()).toMatchObject({ text: "", calls: [], truncated: true });
  expect(await ask()).toMatchObject({ text: "I would {rather} not.", calls: [] });
});
