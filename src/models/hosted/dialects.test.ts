import { describe, expect, it } from "vitest";
import { continued, servedModel, toolSpec } from "../../../test/support/model-port.ts";
import { samplingFor } from "../local/sampling.ts";

const OK = { text: "Ok" };
const HELLO = [{ role: "user", text: "Hello" }];
const chat = (script, options) => servedModel("openai-compatible", script, options);
const says = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
const events = (...sent) => ({
  status: 200,
  body: sent.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join(""),
});

describe("Chat Completions", () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2 };

  it("takes the counts and [DONE] for a proper end, but neither alone", async () => {
    const text = says({ content: "Hi" });
    const script = [events(text, { usage }, "[DONE]"), events(text, "[DONE]"), events(text, { usage })];
    const { ask } = await chat(script, { env: { WAYMARK_RETRIES: "0" } });
    expect([(await ask()).text, (await ask()).kind, (await ask()).kind]).toEqual(["Hi", "failure", "failure"]);
  });

  it.for([
    ["Mistral", { usage: { ...usage, num_cached_tokens: 4 } }, { cached: 4 }],
    ["DeepSeek", { usage: { ...usage, prompt_cache_hit_tokens: 4 } }, { cached: 4 }],
    ["xAI and Gemini", { usage: { ...usage, total_tokens: 40 } }, { output: 30 }],
    ["Groq", { x_groq: { usage } }, {}],
  ])("counts tokens as %s reports them", async ([, reported, counted]) => {
    const { ask } = await chat([events({ ...says({ content: "Hi" }, "stop"), ...reported })]);
    expect((await ask()).usage).toMatchObject({ input: 10, output: 2, cached: 0, ...counted });
  });

  it("does without stream_options where they are refused", async () => {
    const { ask, requests, notices } = await chat([{ status: 422, error: "Extra inputs: stream_options" }, OK]);
    expect(await ask()).toMatchObject(OK);
    expect([requests[1].body.stream_options, notices]).toEqual([undefined, [expect.stringContaining("token counts")]]);
  });

  it("does not blame the key for a firewall's page", async () => {
    const { ask } = await chat([{ status: 403, body: "<html>Blocked</html>" }]);
    expect((await ask()).message).toContain("a firewall or a proxy");
  });

  it("is suggested where a server has no Responses route", async () => {
    const { ask } = await servedModel("openai", [{ status: 404, body: { detail: "Not Found" } }]);
    expect((await ask()).message).toContain("openai-compatible/NAME");
  });

  it("reads Mistral's thoughts", async () => {
    const content = [{ type: "thinking", thinking: [{ text: "Hmm." }] }, { text: "Hi" }];
    const { ask } = await chat([events(says({ content }, "stop"))]);
    expect(await ask()).toMatchObject({ thoughts: "Hmm.", text: "Hi" });
  });
});

describe("DeepSeek", () => {
  it("gets an empty reasoning_content back", async () => {
    const { ask, requests } = await chat([events(says({ reasoning_content: "", content: "Hi" }, "stop")), OK]);
    await ask({ messages: continued(HELLO, await ask()) });
    expect(requests[1].body.messages.at(-1)).toEqual({ role: "assistant", content: "Hi", reasoning_content: "" });
  });

  it("gets one for a reply that had none, once it asks", async () => {
    const error = "The `reasoning_content` in the thinking mode must be passed back to the API.";
    const { ask, requests } = await chat([{ status: 400, error }, OK]);
    await ask({ messages: continued(HELLO, { text: "Hi", calls: [] }) });
    expect(requests.map(({ body }) => body.messages.at(-1).reasoning_content)).toEqual([undefined, ""]);
  });
});

describe("Groq", () => {
  const error = { code: "tool_use_failed", type: "invalid_request_error", message: "Missing property: path" };

  it.for([{ status: 400, body: { error } }, events({ error })])("has one bad call told to the model", async (sent) => {
    const { ask } = await chat([sent]);
    expect(await ask()).toMatchObject({ kind: "reply", calls: [], badCall: expect.stringContaining(error.message) });
  });

  it("does not have its limit on tokens a minute taken for the window", async () => {
    const { ask } = await chat([{ status: 413, error: "Too large on tokens per minute (TPM): Limit 6000" }]);
    expect(await ask()).toMatchObject({ cause: "unavailable", message: expect.stringContaining("tokens a minute") });
  });
});

describe("OpenRouter", () => {
  const affords = (tokens) => ({ status: 402, error: `Use fewer max_tokens: you can only afford ${tokens}.` });

  it("gets shorter replies asked of it while a small balance lasts", async () => {
    const { ask, requests, notices } = await servedModel("openrouter", [affords(9000), OK, affords(300)]);
    expect(await ask()).toMatchObject(OK);
    expect([requests[1].body.max_tokens, notices]).toEqual([4500, [expect.stringContaining("low on credit")]]);
    expect((await ask()).message).toContain("is used up");
  });

  it.for(["Bad image size", '{"error":{"message":"Bad image size"}}'])("has the real error shown: %s", async (raw) => {
    const body = { error: { message: "Provider returned error", metadata: { raw } } };
    const { ask } = await servedModel("openrouter", [{ status: 400, body }]);
    expect((await ask()).message).toContain("(400 Bad image size)");
  });

  it("gets cache marks for its router", async () => {
    const { ask, requests } = await servedModel("openrouter", [OK], { name: "openrouter/auto" });
    await ask();
    expect(requests[0].body.cache_control).toEqual({ type: "ephemeral" });
  });
});

describe("Gemini", () => {
  const ends = (finishReason) => events({ candidates: [{ finishReason }] });

  it("has a malformed call told to the model, and not sent again unchanged", async () => {
    const { ask } = await servedModel("google", [ends("MALFORMED_FUNCTION_CALL")]);
    expect(await ask()).toMatchObject({ kind: "reply", badCall: expect.stringContaining("malformed") });
  });

  it.for([ends("MODEL_ARMOR"), events({ promptFeedback: { blockReason: "MODEL_ARMOR" } })])(
    "has a block reported as a refusal",
    async (sent) => {
      const { ask } = await servedModel("google", [sent]);
      expect(await ask()).toMatchObject({ cause: "refusal" });
    },
  );

  it("is read where a count of tokens is left out", async () => {
    const usageMetadata = { promptTokenCount: 9, promptTokensDetails: [{ modality: "IMAGE" }] };
    const candidates = [{ content: { parts: [{ text: "Hi" }] }, finishReason: "STOP" }];
    const { ask } = await servedModel("google", [events({ candidates, usageMetadata })]);
    expect(await ask()).toMatchObject({ text: "Hi", usage: { input: 9 } });
  });

  it("has an unknown model named as such", async () => {
    const { ask } = await servedModel("google", [
      { status: 404, error: "models/test is not found for API version v1" },
    ]);
    expect((await ask()).message).toMatch(/^The model google\/test was not found/);
  });
});

it("reads another server's Responses: whole reasoning, ids that change, and odd citations", async () => {
  const sent = [
    { type: "response.output_item.added", output_index: 0, item: { type: "reasoning", id: "a" } },
    { type: "response.reasoning_text.delta", output_index: 0, item_id: "b", delta: "Hmm." },
    { type: "response.output_item.done", output_index: 0, item: { type: "reasoning", id: "c" } },
    { type: "response.output_item.added", output_index: 1, item: { type: "message", id: "d" } },
    { type: "response.output_text.delta", output_index: 1, item_id: "e", delta: "Hi" },
    { type: "response.output_text.annotation.added", annotation: { type: "url_citation" } },
    { type: "response.completed", response: { usage: { input_tokens: 1, output_tokens: 1 } } },
  ];
  const { ask } = await servedModel("openai", [events(...sent), OK]);
  const reply = await ask();
  expect(reply).toMatchObject({ thoughts: "Hmm.", text: "Hi" });
  expect(await ask({ messages: continued(HELLO, reply) })).toMatchObject(OK);
});

describe("Anthropic", () => {
  it("sends a gateway no eager_input_streaming", async () => {
    const { ask, requests } = await servedModel("anthropic", [OK]);
    await ask();
    expect(Object.keys(requests[0].body.tools[0])).toEqual(["name", "description", "input_schema"]);
  });

  it("answers without an image that is too large, and says which", async () => {
    const refusal = { status: 400, error: "messages.0.content.1.image.source.base64: image exceeds 5 MB maximum" };
    const { ask, notices } = await servedModel("anthropic", [refusal, OK], { name: "claude-opus-5-5" });
    const images = [{ name: "big.png", mediaType: "image/png", data: "iVBORw0KGgo=" }];
    expect(await ask({ messages: [{ ...HELLO[0], images }] })).toMatchObject(OK);
    expect(notices).toEqual([expect.stringMatching(/big\.png.*exceeds 5 MB/)]);
  });

  it("gets a schema with at most 24 optional fields, in which null leaves out the others", async () => {
    const fields = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`f${index}`, { type: "string" }]));
    const script = [{ calls: [{ name: "wide", arguments: { f0: "a", f29: null } }] }];
    const { ask, requests } = await servedModel("anthropic", script, { name: "claude-opus-5-5", wire: "schema" });
    const { calls } = await ask({ tools: [toolSpec("wide", fields, [])] });
    const { properties, required } = requests[0].format.properties.action.anyOf[0];
    expect([Object.keys(properties).length - required.length, calls[0].input]).toEqual([24, '{"f0":"a"}']);
  });
});

it("samples Qwen 3.5, and no other local model, with a presence penalty", () => {
  expect(samplingFor("qwen35moe")).toMatchObject({ temperature: 0.7, repeatPenalty: { presencePenalty: 1.5 } });
  expect(samplingFor("qwen3").repeatPenalty).toBe(false);
});
