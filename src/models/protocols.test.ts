import { describe, expect, it, vi } from "vitest";
import { AHEAD, continued, READ, servedModel } from "../../test/support/model-port.ts";
import { PROVIDERS, rateLimit, TEST_KEY } from "../../test/support/model-server.ts";

const HELLO = [{ role: "user", text: "Hello" }];
const read = (path) => ({ name: "read_file", arguments: { ...AHEAD, path } });

describe.each(Object.keys(PROVIDERS))("%s", (provider) => {
  it("streams text, returns calls and counts tokens", async () => {
    const script = [{ text: "Let me see, ё 😀.", calls: [read("a"), read("b")], usage: { input: 90, output: 7 } }];
    const { ask, live, shown, requests } = await servedModel(provider, script);
    const reply = await ask();
    expect(reply).toMatchObject({ text: "Let me see, ё 😀.", usage: { input: 90, output: 7 }, truncated: false });
    expect(reply.calls.map(({ id, input }) => [id, JSON.parse(input)])).toEqual([
      ["call_1_1", read("a").arguments],
      ["call_1_2", read("b").arguments],
    ]);
    expect([live.length, shown()]).toEqual([5, reply.text]);
    expect(requests[0]).toMatchObject({ model: "test", system: "Be brief.", tools: [READ], messages: HELLO });
    expect(JSON.stringify(requests[0].headers)).toContain(TEST_KEY);
  });

  it("replays a reply with its results, over the same connection", async () => {
    const script = [{ text: "Reading.", calls: [read("a"), read("b")] }, { text: "Done." }];
    const { ask, requests, server } = await servedModel(provider, script);
    await ask({ messages: [...continued(HELLO, await ask()), { role: "user", text: "Go on" }] });
    expect(requests[1].messages).toEqual([
      ...HELLO,
      {
        role: "assistant",
        text: "Reading.",
        calls: ["a", "b"].map((path, n) => ({ id: `call_1_${n + 1}`, ...read(path) })),
      },
      { role: "tool", id: "call_1_1", name: "read_file", text: "contents" },
      { role: "tool", id: "call_1_2", name: "read_file", text: "contents" },
      { role: "user", text: "Go on" },
    ]);
    expect(server.connections()).toBe(1);
  });

  it("sends reasoning back as it came, and shows it apart from the text", async () => {
    const { ask, requests, shown, live } = await servedModel(provider, [
      { reasoning: "Hmm.", calls: [read("a")] },
      { text: "Ok" },
    ]);
    const first = await ask();
    expect([first.thoughts, live]).toEqual(["Hmm.", [{ type: "thought", text: "Hmm." }]]);
    await ask({ messages: continued(HELLO, first) });
    const expected = {
      "openai-compatible": '"reasoning_content":"Hmm."',
      openrouter: '"reasoning_details":[{"type":"reasoning.text","index":0,"text":"Hmm.","signature":"signed"}]',
      openai: '{"type":"reasoning","id":"rs_1","encrypted_content":"signed"',
      anthropic: '"content":[{"type":"thinking","thinking":"Hmm.","signature":"signed"},{"type":"tool_use"',
      google: '"thoughtSignature":"signed"',
      ollama: '"thinking":"Hmm."',
    };
    expect(requests[1].raw).toContain(expected[provider]);
    expect(shown()).toBe("Ok");
  });

  it("replays broken arguments, odd names and empty messages in a form that is accepted", async () => {
    const { ask, requests } = await servedModel(provider, [{ text: "Ok" }]);
    const calls = [{ id: "c", name: "read file!", input: '{"path": "a' }];
    const broken = continued(HELLO, { text: "\n", calls }, "");
    await ask({ messages: [...continued(broken, { text: "", calls: [] }), { role: "user", text: "half \ud83d" }] });
    expect(requests[0].messages.slice(1)).toEqual([
      {
        role: "assistant",
        text: "",
        calls: [{ id: "c", name: "read_file_", arguments: { invalid_json: '{"path": "a' } }],
      },
      { role: "tool", id: "c", name: "read_file_", text: "(no output)" },
      { role: "assistant", text: "(no reply)", calls: [] },
      { role: "user", text: "half \ufffd" },
    ]);
  });

  it("sends images", async () => {
    const { ask, requests } = await servedModel(provider, [{ text: "A dot." }]);
    await ask({
      messages: [{ role: "user", text: "What?", images: [{ mediaType: "image/png", data: "iVBORw0KGgo=" }] }],
    });
    expect(requests[0].messages[0].images).toHaveLength(1);
    expect(requests[0].raw).toContain("iVBORw0KGgo=");
  });

  it("waits as long as a rate limit asks", async () => {
    const { ask, requests } = await servedModel(provider, [rateLimit(0.1), { text: "Ok" }]);
    expect(await ask()).toMatchObject({ text: "Ok" });
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(99);
  });

  it("marks a reply that hit the output limit", async () => {
    const { ask } = await servedModel(provider, [{ text: "And so", truncated: true }]);
    expect(await ask()).toMatchObject({ text: "And so", truncated: true });
  });

  it.skipIf(provider === "ollama")("reports a refusal without trying again", async () => {
    const { ask, requests } = await servedModel(provider, [{ refusal: true }]);
    expect(await ask()).toMatchObject({ cause: "refusal", message: expect.stringContaining("refused to answer") });
    expect(requests).toHaveLength(1);
  });

  it("names the key's variable, and never the key, when it is not accepted", async () => {
    const { ask } = await servedModel(provider, [{ status: 401, error: `Bad key ${TEST_KEY}` }]);
    const failure = await ask();
    expect(failure).toMatchObject({ cause: "settings", message: expect.stringContaining(PROVIDERS[provider].key) });
    expect(failure.message).not.toContain(TEST_KEY);
  });

  it("stops in the middle of a stream when aborted", async () => {
    const { ask, abort, shown } = await servedModel(provider, [{ text: "One two", stall: true }]);
    const reply = ask();
    await vi.waitFor(() => expect(shown()).toBe("One two"), 20_000);
    abort();
    expect(await reply).toMatchObject({ kind: "failure", cause: "aborted" });
  });

  it("carries moves on the schema wire", async () => {
    const { ask, requests } = await servedModel(provider, [{ calls: [read("a")] }], { wire: "schema" });
    const { calls } = await ask();
    expect(calls.map(({ name, input }) => ({ name, arguments: JSON.parse(input) }))).toEqual([read("a")]);
    expect(requests[0].tools).toEqual([]);
    expect(Object.keys(requests[0].format.properties)).toEqual(["progress", "next_moves", "action"]);
  });
});

describe.concurrent.each(Object.keys(PROVIDERS))("%s", (provider) => {
  it.for([{ cut: "end" }, { cut: "reset" }, { streamError: "Overloaded" }, { stall: true }])(
    "drops a reply that ends with %j, calls and all, and tries again",
    async (ending, { expect, onTestFinished }) => {
      const first = { text: "First try", calls: [read("wrong")], ...ending };
      const script = () => (requests.length === 1 ? first : { text: "Second try" });
      const env = { WAYMARK_STALL_SECONDS: ending.stall ? "1" : "" };
      const { ask, shown, live, requests } = await servedModel(provider, script, { env, onTestFinished });
      expect(await ask()).toMatchObject({ kind: "reply", text: "Second try", calls: [] });
      expect(shown()).toBe("Second try");
      expect(live).toContainEqual(
        expect.objectContaining({ type: "status", text: expect.stringContaining("trying again in 1 s") }),
      );
      expect(requests[1].raw).toBe(requests[0].raw);
    },
  );
});
