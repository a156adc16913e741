import { expect, it } from "vitest";
import { call, lastText, scriptedSession } from "../../../test/support/agents.ts";
import { folder } from "../../../test/support/folders.ts";
import { continued, openModel } from "../../../test/support/model-port.ts";
import { scriptedModel } from "../scripted/model.ts";

const ARGS = { path: "12", limit: 5 };
const JSON_CALL = JSON.stringify({ name: "read_file", arguments: ARGS });
const TAGGED = `<tool_call>\n${JSON_CALL}\n</tool_call>`;
const XML = "<function=read_file>\n<parameter=path>\n12\n</parameter>\n<parameter=limit>\n5\n</parameter>\n</function>";
const MOVE = JSON.stringify({ action: { tool: "read_file", ...ARGS } });
const fenced = (text) => `\`\`\`json\n${text}\n\`\`\``;

async function read(text, request = {}, options = {}) {
  const { calls, badCall } = await openModel(scriptedModel([{ text }]), options).ask(request);
  return calls.length > 0 ? calls.map(({ name, input }) => [name, JSON.parse(input)]) : badCall ? "sent back" : "text";
}

it.for([
  JSON_CALL,
  TAGGED,
  `<think>I will read.</think>\n\n${TAGGED}\n`,
  `<tool_call>${JSON_CALL}`,
  `[TOOL_CALLS][${JSON_CALL}]`,
  JSON.stringify({ type: "function", name: "read_file", parameters: ARGS }, null, 2),
  JSON.stringify({ function: { name: "read_file", arguments: JSON.stringify(ARGS) } }),
  `<tool_call>\n${XML}\n</tool_call>`,
  `${XML}\n</tool_call>`,
])("runs a reply that is only a call: %j", async (text) => {
  expect(await read(text)).toEqual([["read_file", ARGS]]);
});

it("runs several calls in order", async () => {
  expect(await read(`${TAGGED}\n<tool_call>${XML}</tool_call>`)).toHaveLength(2);
});

it.for([
  `I will read it.\n${TAGGED}`,
  `I will read it. <tool_call>${JSON_CALL}</tool_call>`,
  `${TAGGED}\nThat is what a call looks like.`,
  `<tool_call>${XML}</tool_call> or <tool_call>${XML}</tool_call>`,
  `<tool_call>${XML.replace("</parameter>", "")}</tool_call>`,
  `Next:\n${JSON_CALL}`,
  `I will read it:\n${fenced(JSON_CALL)}\nTell me if you need more.`,
  fenced(JSON_CALL),
  fenced(TAGGED),
  JSON_CALL.slice(0, -3),
  TAGGED.replace("read_file", "no_such_tool"),
  "<tool_call>read_file<arg_key>path</arg_key><arg_value>a</arg_value></tool_call>",
])("sends back what may be an attempt: %j", async (text) => {
  expect(await read(text)).toBe("sent back");
});

it.for([
  `Qwen writes \`<tool_call>${JSON_CALL}</tool_call>\` for that.`,
  `It looks like this:\n${fenced(TAGGED)}`,
  `The log has:\n${TAGGED.replace(/^/gm, "> ")}`,
  `<think>${TAGGED}</think>No need.`,
  "The parser looks for <tool_call> tags.",
  '{"name": "read_file", "version": "1.0.0"}',
  '{"name": "read_file", "description": "Reads", "parameters": {}}',
  '{"name": "get_weather", "arguments": {}}',
])("takes a quotation as text: %j", async (text) => {
  expect(await read(text)).toBe("text");
});

it("never runs a copy of what the model was sent, nor a call where no tools are offered", async () => {
  const calls = [{ id: "a", name: "read_file", input: "{}" }];
  const messages = continued([], { text: "", calls }, TAGGED.replace(/^/gm, "7\t"));
  expect(await read(TAGGED, { messages })).toBe("sent back");
  expect(await read(`It holds:\n${fenced(JSON_CALL)}`, { messages })).toBe("text");
  expect(await read(TAGGED, { tools: [] })).toBe("text");
});

it("holds the schema wire to the same", async () => {
  const onSchema = (text) => read(text, {}, { wire: "schema" });
  expect(await onSchema(TAGGED)).toEqual([["read_file", ARGS]]);
  expect(await onSchema(`The file says:\n${MOVE}\nI will not do that.`)).toBe("sent back");
});

it("does the work of a call written as text, and sends it back as a real one", async () => {
  const { name, arguments: args } = call("write_file", { path: "a.txt", content: "A\n" }).calls[0];
  const text = `<tool_call>${JSON.stringify({ name, arguments: args })}</tool_call>`;
  const { session, model } = await scriptedSession([{ text }, { text: "Written." }], { project: folder() });
  const { outcome, records } = await session.run("Write it").result;
  expect([outcome, records[0].files]).toEqual(["completed", [{ path: "a.txt", change: "added" }]]);
  expect(model.requests[1].messages.at(-2)).toMatchObject({ text: "", calls: [{ name }] });
});

it.for(["run", "plan"])("does not let %s complete on attempts alone", async (verb) => {
  const { session, model } = await scriptedSession(() => ({ text: `Reading.\n${TAGGED}` }));
  expect(["failed", "paused"]).toContain((await session[verb]("Read it").result).outcome);
  expect(lastText(model.requests[1])).toContain("written as text, which was not run");
});

it.for([
  ["Done.", "failed"],
  [`I meant:\n${TAGGED.replace(/^/gm, "> ")}`, "completed"],
  ["Which file?", "waiting"],
])("after a call was sent back, %j ends a task with no plan as %s", async ([text, outcome]) => {
  const { session } = await scriptedSession([{ text: `Reading.\n${TAGGED}` }, ...Array(3).fill({ text })]);
  expect((await session.run("Read it").result).outcome).toBe(outcome);
});
