import { expect, test } from "vitest";
import { folder } from "../../../test/support/folders.ts";
import { modelServer, PASSES_TRIAL, PROVIDERS, TEST_KEY } from "../../../test/support/model-server.ts";
import { tryModel } from "./index.ts";

const [READS, tells] = PASSES_TRIAL;

async function tried(script, { provider = "openai-compatible", name = "test", ...options } = {}) {
  const server = await modelServer(script);
  const via = server.via(provider, name);
  const env = { ...via.env, WAYMARK_HOME: folder() };
  const findings = await tryModel({ ...via.options, env, ...options }, () => {});
  const line = ({ name, status, summary, fix = [] }) => `${status} ${name}: ${[summary, ...fix].join(" | ")}`;
  return {
    server,
    text: findings.map(line).join("\n"),
    marks: findings.map(({ name, status }) => `${status} ${name}`),
  };
}

test.each(Object.keys(PROVIDERS))("a sound setup on %s passes every part, in two requests", async (provider) => {
  const prices = { [`${provider}/test`]: { input: 1, output: 2 } };
  const { marks, text, server } = await tried([READS, tells], { provider, prices, context: 32_000 });
  const parts = ["Address", "Key", "Model", "Streaming", "Tool call", "Result", "Wire", "Usage", "Price", "Window"];
  expect(marks).toEqual(parts.map((part) => `ok ${part}`));
  expect(server.requests).toHaveLength(2);
  expect(text).not.toContain(TEST_KEY);
});

test("a listed model has its price and window, and another has neither", async () => {
  expect((await tried([READS, tells], { provider: "openai", name: "gpt-5" })).text).toMatch(
    /\$0.00\d+, at the list price\nok Window: 400,000/,
  );
  expect((await tried([READS, tells])).text).toMatch(
    /warning Price: Unknown.*--price.*\nwarning Window: Unknown.*--context/,
  );
});

test.each([
  [{ status: 401 }, ["ok Address", "problem Key"], "OPENAI_COMPATIBLE_API_KEY"],
  [{ status: 404, error: "The model test does not exist" }, ["ok Address", "problem Model"], "check the name"],
  [{ status: 404, body: "<html>Not here</html>" }, ["problem Address"], "--base-url"],
  [{ status: 503 }, ["ok Address", "problem Model"], "503"],
  [{ text: "Hel", cut: "end" }, ["ok Address", "problem Model"], "cut off"],
])("the failure %j is put down to its part, and nothing else is claimed", async (reply, expected, fix) => {
  const { marks, text, server } = await tried(() => reply);
  expect(marks).toEqual(expected);
  expect(text).toContain(fix);
  expect(server.requests).toHaveLength(1);
});

test.each([
  [[{ text: "\x1b[2J<tool_call>read_file" }], /problem Tool call: .*said "⟨U\+001B⟩.*--wire schema/],
  [[{ calls: [{ name: "read_file", arguments: { file: 1 } }] }], /problem Tool call: .*called read_file with/],
  [[{ ...READS, truncated: true }], /problem Tool call: .*WAYMARK_MAX_OUTPUT_TOKENS/],
  [[READS, { status: 400, error: "role tool is odd" }], /ok Tool call.*\nproblem Result: .*role tool is odd/],
  [[READS, { text: "I see no file." }], /warning Result: .*I see no file/],
  [[{ ...READS, usage: { input: 0, output: 0 } }, tells], /warning Usage: .*--max-moves/],
  [
    [{ status: 400, error: "test does not support tools" }, READS, tells],
    /ok Result.*\nok Wire: schema \| .*does not take tools/,
  ],
])("%j is told with what to do", async (script, expected) => {
  expect((await tried(script)).text).toMatch(expected);
});

test("a wrong name is a finding", async () => {
  expect((await tried([], { model: "nobody/x" })).text).toMatch(/^problem Model: .*names no provider/);
});
