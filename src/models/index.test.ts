import { describe, expect, it, onTestFinished, vi } from "vitest";
import { folder } from "../../test/support/folders.ts";
import { AHEAD, continued, openModel, READ, servedModel } from "../../test/support/model-port.ts";
import { modelServer } from "../../test/support/model-server.ts";
import { baseUrlOf } from "./http/address.ts";
import { createModel, defaultModel, listModels } from "./index.ts";
import { ollamaUrl } from "./ollama/address.ts";
import { scriptedModel } from "./scripted/model.ts";

const HELLO = [{ role: "user", text: "Hello" }];
const READS = { calls: [{ name: "read_file", arguments: { ...AHEAD, path: "a" } }] };

describe("settings", () => {
  it.each([
    ["gpt-5", {}, "write PROVIDER/NAME with one of anthropic, openai"],
    ["constructor/x", {}, "names no provider"],
    ["anthropic", {}, "write it as anthropic/claude-"],
    ["openai-compatible/x", {}, "add --base-url"],
    ["openai/x", { baseUrl: "ftp://user:secret@host" }, '"ftp://host" is not a server\'s address'],
    ["local/hf:nobody", {}, "local/hf:OWNER/REPO:QUANT"],
    ["openai/x", { env: { WAYMARK_RETRIES: "many" } }, 'WAYMARK_RETRIES must be a whole number, not "many"'],
    [{ specificationVersion: "v2" }, {}, "LanguageModelV3"],
  ])("refuses %j with %j", (choice, options, words) => {
    expect(() => createModel(choice, { env: {}, state: "", ...options })).toThrow(words);
  });

  it.each(["anthropic", "openai", "google", "openrouter"])("names the key that %s lacks", async (provider) => {
    const { model, hooks } = openModel(`${provider}/x`, { env: { OPENAI_API_KEY: " " } });
    expect(await model.prepare(hooks, false)).toMatchObject({
      cause: "settings",
      message: expect.stringMatching(/set \w+_KEY/),
    });
  });

  it("takes key and address from the given variables, and not from the process's", async () => {
    const server = await modelServer(() => ({ text: "Ok" }));
    vi.stubEnv("ANTHROPIC_API_KEY", "from-the-process");
    onTestFinished(() => vi.unstubAllEnvs());
    await openModel("anthropic/x", {
      env: { ANTHROPIC_BASE_URL: server.origin, ANTHROPIC_API_KEY: "given\r\n" },
    }).ask();
    await openModel("anthropic/x", { env: { ANTHROPIC_BASE_URL: server.origin } }).ask();
    expect(server.requests.map(({ path, headers }) => `${path} ${headers["x-api-key"]}`)).toEqual([
      "/v1/messages given",
      "/v1/messages none",
    ]);
  });

  it("keeps a base URL's query after the route", async () => {
    const server = await modelServer([{ text: "Ok" }]);
    await openModel("openai-compatible/x", { baseUrl: `${server.url}?api-version=1` }).ask();
    expect(server.requests[0].path).toBe("/v1/chat/completions?api-version=1");
  });

  it.each([
    ["localhost:8080", "http://localhost:8080/v1"],
    ["api.example.com", "https://api.example.com/v1"],
    ["https://example.com/openai/v1/", "https://example.com/openai/v1"],
    ["http://10.0.0.2:1234/v1/chat/completions", "http://10.0.0.2:1234/v1"],
  ])("reads the base URL %s", (address, url) => {
    expect(baseUrlOf(address, "/v1", false).href).toBe(url);
  });

  it.each([
    [undefined, "http://127.0.0.1:11434/"],
    ["0.0.0.0", "http://127.0.0.1:11434/"],
    [":8000", "http://127.0.0.1:8000/"],
    [' "box:8000" ', "http://box:8000/"],
    ["::1", "http://[::1]:11434/"],
    ["[::]:8000", "http://[::1]:8000/"],
    ["https://example.com/ollama", "https://example.com/ollama/"],
    ["http://localhost:11434/v1/", "http://localhost:11434/"],
  ])("reads OLLAMA_HOST=%s", (OLLAMA_HOST, url) => {
    expect(ollamaUrl({ OLLAMA_HOST }).href).toBe(url);
  });
});

describe("the default", () => {
  const ollamaWith = async (...models) => ({ OLLAMA_HOST: (await modelServer([], { models })).origin });

  it("is a provider whose key is set, then a running Ollama's chat model, then local", async () => {
    const env = await ollamaWith("nomic-embed-text", "qwen:4b");
    expect(await defaultModel({ ...env, GEMINI_API_KEY: "k" })).toEqual({
      model: "google/gemini-flash-latest",
      why: { code: "because_key", params: { variable: "GEMINI_API_KEY" } },
    });
    expect(await defaultModel({ ...env, OPENAI_API_KEY: "" })).toMatchObject({ model: "ollama/qwen:4b" });
    expect(await defaultModel(await ollamaWith())).toMatchObject({ model: "local" });
  });

  it("is ready once it is downloaded, and is listed with the other local models", async () => {
    const env = await ollamaWith();
    const halves = { "models/a/b/Q8_0/m-00001-of-00002.gguf": "", "models/a/b/Q8_0/m-00002-of-00002.gguf.part": "" };
    expect(await listModels(env, folder(halves))).toEqual({ available: ["local"], ready: false });
    const paths = ["unsloth/Qwen3.5-4B-GGUF/Q4_K_M/m.gguf", "a/b/Q8_0/m.gguf", "mine.gguf"];
    expect(await listModels(env, folder(Object.fromEntries(paths.map((path) => [`models/${path}`, ""]))))).toEqual({
      available: ["local", "local/hf:a/b:Q8_0", "local/mine.gguf"],
      ready: true,
    });
  });
});

describe("what each provider is sent", () => {
  it("Anthropic: empty thinking blocks, and no forced tool or temperature", async () => {
    const { ask, requests } = await servedModel("anthropic", [{ ...READS, reasoning: "" }, READS]);
    await ask({ messages: continued(HELLO, await ask()) });
    const { body } = requests[1];
    expect(body.messages[1].content[0]).toEqual({ type: "thinking", thinking: "", signature: "signed" });
    expect([body.tool_choice, body.temperature]).toEqual([{ type: "auto" }, undefined]);
  });

  it("OpenAI: nothing stored, nothing strict, and a request for encrypted reasoning", async () => {
    const { ask, requests } = await servedModel("openai", [READS], { name: "gpt-5.5" });
    await ask();
    expect(requests[0].body).toMatchObject({
      store: false,
      include: ["reasoning.encrypted_content"],
      tools: [{ strict: false }],
    });
  });

  it("Gemini: the results of one reply in one message", async () => {
    const { ask, requests } = await servedModel("google", [{ calls: [...READS.calls, ...READS.calls] }, READS]);
    await ask({ messages: continued(HELLO, await ask()) });
    expect(requests[1].body.contents.map(({ parts }) => parts.length)).toEqual([1, 2, 2]);
  });

  it("Chat Completions: arguments byte for byte, with nothing kept beside them", async () => {
    const spaced = '{ "path":  "a" }';
    const { ask, requests } = await servedModel("openai-compatible", [
      { calls: [{ name: "read_file", arguments: spaced }] },
      READS,
    ]);
    const reply = await ask();
    await ask({ messages: continued(HELLO, reply) });
    expect(requests[1].body.messages[2].tool_calls[0].function.arguments).toBe(spaced);
    expect(reply).not.toHaveProperty("raw");
  });

  it.each([
    [8192, undefined, 8192],
    [131_072, undefined, 32_768],
    [131_072, 65_536, 65_536],
    [8192, 65_536, 8192],
  ])("Ollama: for a model of %i tokens and --context %s, a window of %i", async (window, context, expected) => {
    const { ask, model, requests } = await servedModel("ollama", [READS], { window, context });
    await ask();
    expect(requests[0].body).toMatchObject({ options: { num_ctx: expected }, truncate: false, shift: false });
    expect(model.window).toBe(expected);
  });

  it("Ollama: no prompt that an older release would cut, and no reply to one that it did cut", async () => {
    const { ask, requests } = await servedModel("ollama", [{ ...READS, usage: { input: 2048 } }], { window: 2048 });
    expect(await ask({ messages: [{ role: "user", text: "word ".repeat(2000) }] })).toMatchObject({
      cause: "overflow",
    });
    expect(requests).toHaveLength(0);
    expect(await ask()).toMatchObject({ cause: "overflow" });
  });

  it("Ollama on another protocol: no reply to a prompt that it cut", async () => {
    const { ask, model } = await servedModel("openai-compatible", [{ ...READS, usage: { input: 2048 } }], {
      window: 2048,
    });
    const reply = await ask({ messages: [{ role: "user", text: "word ".repeat(2000) }] });
    expect(reply).toMatchObject({ cause: "overflow", message: expect.stringContaining("use --model ollama/test") });
    expect(model.window).toBe(2048);
  });
});

describe("a scripted model", () => {
  it("answers in order, from the request where asked to, and records what it was sent", async () => {
    const script = scriptedModel([READS, ({ messages }) => ({ text: `It says ${messages.at(-1).text}` })], {
      wordDelay: 1,
    });
    const { ask, live } = openModel(script);
    expect(await ask({ messages: continued(HELLO, await ask()) })).toMatchObject({ text: "It says contents" });
    expect(live.map(({ text }) => text)).toEqual(["It ", "says ", "contents"]);
    expect(script.requests[1]).toEqual({
      system: "Be brief.",
      tools: [READ],
      messages: [
        ...HELLO,
        { role: "assistant", text: "", calls: [{ id: "call_1_1", ...READS.calls[0] }] },
        { role: "tool", id: "call_1_1", name: "read_file", text: "contents" },
      ],
      text: expect.stringMatching(/^Be brief\.\nread_file: .*\nHello\nread_file .*"path":"a".*\ncontents$/),
    });
  });

  it("fails at once when its script runs out", async () => {
    const script = scriptedModel([]);
    expect((await openModel(script).ask()).message).toContain(
      "The script ran out after 0 requests. The next one ends with: Hello",
    );
    expect(script.requests).toHaveLength(1);
  });

  it("is interrupted even where it pays the signal no heed", async () => {
    const { ask, abort } = openModel(
      scriptedModel(() => {
        abort();
        return new Promise(() => {});
      }),
    );
    expect(await ask()).toMatchObject({ cause: "aborted" });
  });
});
