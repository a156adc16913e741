import { expect, it } from "vitest";
import { continued, openModel, servedModel } from "../../../test/support/model-port.ts";
import { scriptedModel } from "../scripted/model.ts";

const OK = { text: "Ok" };
const ADAPTIVE = { type: "adaptive", display: "summarized" };

/** The fields with which the protocols ask for reasoning. */
function reasoningIn({ body }) {
  const { thinking, output_config, reasoning, reasoning_effort, think, generationConfig } = body;
  const fields = {
    thinking,
    ...output_config,
    ...reasoning,
    reasoning_effort,
    think,
    ...generationConfig?.thinkingConfig,
  };
  return JSON.parse(JSON.stringify(fields));
}

it.for([
  ["anthropic", "claude-sonnet-5-5", "auto", { thinking: ADAPTIVE }],
  ["anthropic", "claude-opus-4-7", "max", { thinking: ADAPTIVE, effort: "max" }],
  ["anthropic", "claude-haiku-5-5", "none", { thinking: { type: "disabled" } }],
  ["anthropic", "claude-haiku-4-5-20251001", "low", { thinking: { type: "enabled", budget_tokens: 2000 } }],
  ["anthropic", "claude-sonnet-4-20250514", "auto", { thinking: { type: "enabled", budget_tokens: 8000 } }],
  ["anthropic", "another-maker", "auto", {}],
  ["openai", "gpt-5.4", "auto", { effort: "medium", summary: "auto" }],
  ["openai", "gpt-5-pro", "auto", { summary: "auto" }],
  ["openai", "gpt-5.5", "none", { effort: "none" }],
  ["openai", "gpt-4.1", "auto", {}],
  ["google", "gemini-flash-latest", "auto", { includeThoughts: true }],
  ["google", "gemini-flash-latest", "low", { includeThoughts: true, thinkingLevel: "low" }],
  ["google", "gemini-2.5-flash", "none", { includeThoughts: false, thinkingBudget: 0 }],
  ["openrouter", "openai/gpt-5.2", "auto", { effort: "medium" }],
  ["openrouter", "qwen/qwen3", "auto", {}],
  ["openrouter", "qwen/qwen3", "high", { effort: "high" }],
  ["openai-compatible", "any", "auto", {}],
  ["openai-compatible", "any", "low", { reasoning_effort: "low" }],
  ["ollama", "any", "auto", {}],
  ["ollama", "any", "none", { think: false }],
  ["ollama", "any", "high", { think: "high" }],
])("asks %s/%s for the effort %s", async ([provider, name, effort, expected]) => {
  const { ask, requests, notices } = await servedModel(provider, [OK], { name });
  expect(await ask({ effort })).toMatchObject(OK);
  expect([reasoningIn(requests[0]), notices]).toEqual([expected, []]);
});

it("moves to the nearest effort that the model takes, says so, and starts there next time", async () => {
  const script = ({ body }) => (body.reasoning.effort === "high" ? OK : { status: 400, error: "Bad reasoning.effort" });
  const { ask, requests, notices } = await servedModel("openai", script, { name: "gpt-5" });
  await ask({ effort: "max" });
  await ask({ effort: "max" });
  expect(requests.map(({ body }) => body.reasoning.effort)).toEqual(["max", "xhigh", "high", "high"]);
  expect([...new Set(notices)]).toEqual([
    'openai/gpt-5 does not take the effort "max" (400 Bad reasoning.effort), so it runs with the effort "high".',
  ]);
});

it("goes on with no effort where the model cannot reason", async () => {
  const { ask, notices } = await servedModel("ollama", [{ status: 400, error: "does not support thinking" }, OK]);
  expect(await ask({ effort: "low" })).toMatchObject(OK);
  expect(notices).toEqual([expect.stringContaining("so it runs with its own default")]);
});

it.for([
  ["anthropic", "claude-opus-5-5"],
  ["openai", "gpt-6"],
])("does not let the package for %s drop an effort in silence", async ([provider, name]) => {
  const { ask, requests, notices } = await servedModel(provider, () => OK, { name });
  expect(await ask({ effort: "none" })).toMatchObject(OK);
  expect(reasoningIn(requests.at(-1)).effort).toBe("low");
  expect(notices).toEqual([expect.stringContaining('runs with the effort "low"')]);
});

it("keeps the effort where the error had another cause", async () => {
  const broken = { status: 400, error: "Invalid signature in thinking block" };
  const { ask, requests, notices } = await servedModel("openai-compatible", [broken, broken, OK]);
  expect(await ask({ effort: "high" })).toMatchObject({ message: expect.stringContaining("Invalid signature") });
  await ask({ effort: "high" });
  expect([requests[2].body.reasoning_effort, notices]).toEqual(["high", []]);
});

it("keeps the effort where only summaries are refused", async () => {
  const refusal = { status: 400, error: "Your organization must be verified to generate reasoning summaries." };
  const { ask, requests } = await servedModel("openai", [refusal, OK], { name: "gpt-5.4" });
  await ask({ effort: "high" });
  expect(reasoningIn(requests[1])).toEqual({ effort: "high" });
});

it("says that a model given to the library takes no effort", async () => {
  const { ask, notices } = openModel(scriptedModel([OK]));
  await ask({ effort: "high" });
  expect(notices).toEqual([expect.stringContaining('does not take the effort "high"')]);
});

it("keeps the reasoning of a deployment of any name between moves", async () => {
  const first = { reasoning: "Hmm.", calls: [{ name: "read_file" }] };
  const { ask, requests } = await servedModel("openai", [first, OK], { name: "prod-coder" });
  await ask({ messages: continued([{ role: "user", text: "Hello" }], await ask()) });
  expect(requests[0].body.include).toEqual(["reasoning.encrypted_content"]);
  expect(requests[1].raw).toContain('"encrypted_content":"signed"');
});

it("drops its own default in silence for a deployment that cannot reason", async () => {
  const refusal = { status: 400, error: "Encrypted content is not supported with this model." };
  const { ask, requests, notices } = await servedModel("openai", [refusal, OK], { name: "prod-chat" });
  expect(await ask()).toMatchObject(OK);
  expect([requests[1].body.include, reasoningIn(requests[1]), notices]).toEqual([undefined, {}, []]);
});
