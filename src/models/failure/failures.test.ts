import { describe, expect, it, vi } from "vitest";
import { AHEAD, continued, openModel, servedModel } from "../../../test/support/model-port.ts";
import { rateLimit, startModelServer, TEST_KEY } from "../../../test/support/model-server.ts";
import { failureDetails } from "./details.ts";
import { waitBeforeRetry } from "./retry.ts";

const OK = { text: "Ok" };
const NOW = { "retry-after-ms": "1" };
const served = (script, options) => servedModel("openai-compatible", script, options);

describe("retries", () => {
  it.each([408, 409, 429, 500, 503, 529])("tries again after status %i", async (status) => {
    const { ask } = await served([{ status, headers: NOW }, OK]);
    expect(await ask()).toMatchObject(OK);
  });

  it("gives up on a server that fails for good, after WAYMARK_RETRIES more tries", async () => {
    const script = () => ({ status: 500, error: "It broke.", headers: NOW });
    const { ask, requests, server } = await served(script, { env: { WAYMARK_RETRIES: "2" } });
    expect(await ask()).toMatchObject({
      kind: "failure",
      cause: "unavailable",
      message: `${server.url} keeps failing (500 It broke): resume later, or choose another --model.`,
    });
    expect(requests).toHaveLength(3);
  });

  it("backs off with jitter, for 9 to 13 seconds in all", () => {
    const details = { status: 500, said: "", body: "" };
    const series = () => [0, 1, 2, 3].map((failures) => waitBeforeRetry(details, failures, 4));
    const total = series().reduce((sum, wait) => sum + wait);
    expect(total).toBeGreaterThan(9000);
    expect(total).toBeLessThan(13_000);
    expect(series()).not.toEqual(series());
  });

  it.each([
    [{ "retry-after": "7" }, "", 7000],
    [{ "retry-after": "7", "retry-after-ms": "250" }, "", 250],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, "", 0],
    [{ "retry-after": "soon" }, "", undefined],
    [{}, '{"error":{"details":[{"@type":"google.rpc.RetryInfo","retryDelay": "1.5s"}]}}', 1500],
  ])("reads the wait in %j %s", (responseHeaders, responseBody, wait) => {
    expect(failureDetails({ statusCode: 429, responseHeaders, responseBody }).wait).toBe(wait);
  });

  it("stops, and says when to resume, where the wait is long", async () => {
    const { ask } = await served([
      { status: 429, headers: { "retry-after": new Date(Date.now() + 36e5).toUTCString() } },
    ]);
    expect((await ask()).message).toContain("resume in 60 min");
  });

  it("waits for Gemini's limit for a minute, though it is worded like a spent quota", async () => {
    const error = { code: 429, message: "You exceeded your current quota", details: [{ retryDelay: "0.01s" }] };
    const { ask } = await servedModel("google", [{ status: 429, body: { error } }, OK]);
    expect(await ask()).toMatchObject(OK);
  });

  it("holds back every request while one is rate-limited", async () => {
    const { ask, live, requests } = await served([rateLimit(0.6), OK, OK]);
    const first = ask();
    await vi.waitFor(() => expect(live).toHaveLength(1), { timeout: 20_000, interval: 5 });
    expect(await Promise.all([first, ask({ conversation: "c2" })])).toMatchObject([OK, OK]);
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(599);
  });

  it("ends a wait when aborted", async () => {
    const { ask, abort, live } = await served([rateLimit(100)]);
    const reply = ask();
    await vi.waitFor(() => expect(live[0].text).toContain("is rate-limited"), 20_000);
    abort();
    expect(await reply).toMatchObject({ cause: "aborted" });
  });

  it("takes heartbeats for a sign of life, and silence for a stall", async () => {
    const env = { WAYMARK_STALL_SECONDS: "1", WAYMARK_RETRIES: "0" };
    const { ask } = await served([{ ...OK, heartbeats: 26 }, () => new Promise(() => {})], { env });
    expect(await ask()).toMatchObject(OK);
    expect((await ask()).message).toMatch(/stalled \(nothing came for 1 s\).*WAYMARK_STALL_SECONDS/);
  });

  it("finds an error in a reply of status 200", async () => {
    const { ask } = await served([{ status: 200, body: { error: { code: 503, message: "Busy" } }, headers: NOW }, OK]);
    expect(await ask()).toMatchObject(OK);
  });
});

describe("what is not tried again", () => {
  it.each([
    [429, { code: "insufficient_quota", message: "You exceeded your current quota" }, "unavailable", "is used up"],
    [400, { message: "Your credit balance is too low" }, "unavailable", "is used up"],
    [402, { message: "Pay" }, "unavailable", "is used up"],
    [404, { message: "The model `test` does not exist" }, "settings", "check the name after --model"],
    [404, { type: "not_found_error", message: "model: test" }, "settings", "check the name after --model"],
    [400, { message: "API key not valid." }, "settings", "did not accept the key in OPENAI_COMPATIBLE_API_KEY"],
    [403, { message: `No access for ${TEST_KEY}` }, "settings", "(403 No access for [key])"],
    [404, { message: "Not Found" }, "settings", "check --base-url"],
    [400, { message: "Odd \u001b[31mfield\nhere" }, "unavailable", "rejected the request (400 Odd field here)"],
  ])("status %i with %j", async (status, error, cause, words) => {
    const { ask, requests } = await served([{ status, body: { error } }]);
    expect(await ask()).toMatchObject({ cause, message: expect.stringContaining(words) });
    expect(requests).toHaveLength(1);
  });

  it.each([
    [400, "prompt is too long: 210000 tokens > 100000 maximum", 100_000],
    [400, "This model's maximum context length is 8192 tokens. However, you requested 9000", 8192],
    [400, "request (5000 tokens) exceeds the available context size (4096 tokens)", 4096],
    [400, "The input token count (70000) exceeds the maximum number of tokens allowed (65536)", 65_536],
    [500, "the input length exceeds the context length", 128_000],
    [413, "Too large", 128_000],
  ])("overflow: %i %s", async (status, error, window) => {
    const { ask, model } = await served([{ status, error }]);
    expect(await ask()).toMatchObject({ cause: "overflow" });
    expect(model.window).toBe(window);
  });

  it("a web page in place of a stream", async () => {
    const { ask } = await served([
      { status: 200, headers: { "content-type": "text/html" }, body: "<html>Log in</html>" },
    ]);
    expect(await ask()).toMatchObject({ cause: "settings", message: expect.stringContaining("check --base-url") });
  });

  it.each([
    ["openai-compatible", "check that the server is running"],
    ["ollama", "start Ollama with `ollama serve`"],
  ])("a server of %s that is down", async (provider, words) => {
    const server = await startModelServer([]);
    await server.close();
    const { ask, live } = openModel(`${provider}/test`, { baseUrl: server.origin });
    expect((await ask()).message).toContain(`(ECONNREFUSED): ${words}`);
    expect(live).toHaveLength(1);
  });
});

describe("fallbacks for what a server does not support", () => {
  const call = { name: "read_file", arguments: { ...AHEAD, path: "a" } };
  const refusing = (isRefused, error) => (request) => (isRefused(request) ? { status: 400, error } : { calls: [call] });

  it.each([
    "test does not support tools",
    "tools param requires --jinja flag",
    '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
    "No endpoints found that support tool use",
    "Function calling is not enabled for models/gemma",
  ])("moves to the schema wire on: %s", async (error) => {
    const { ask, notices, requests } = await served(refusing(({ tools }) => tools.length > 0, error));
    const replies = await Promise.all([ask(), ask()]);
    expect(replies).toMatchObject([{ calls: [{ name: "read_file" }] }, { calls: [{ name: "read_file" }] }]);
    expect(notices).toEqual([expect.stringContaining("the schema wire")]);
    const before = requests.length;
    await ask();
    expect(requests).toHaveLength(before + 1);
  });

  it("stays on the wire that the user named", async () => {
    const { ask } = await served([{ status: 400, error: "test does not support tools" }], { wire: "tools" });
    expect((await ask()).message).toContain("the other --wire");
  });

  it("asks for the schema in words where the server cannot enforce it", async () => {
    const move = JSON.stringify({ ...AHEAD, action: { tool: "read_file", path: "a" } });
    const script = [
      { status: 400, error: "This response_format type is unavailable" },
      { text: `\`\`\`json\n${move}\n\`\`\`` },
    ];
    const { ask, requests } = await served(script, { wire: "schema" });
    expect(JSON.parse((await ask()).calls[0].input)).toEqual(call.arguments);
    expect(requests[1].format).toBeUndefined();
  });

  it("puts a reply between a tool result and a user message for Mistral", async () => {
    const roles = ({ messages }) => messages.map(({ role }) => role).join(" ");
    const script = refusing(
      (request) => roles(request).includes("tool user"),
      "Unexpected role 'user' after role 'tool'",
    );
    const { ask, requests } = await served(script);
    const messages = [
      ...continued([{ role: "user", text: "Hello" }], await ask()),
      { role: "user", text: "Next step" },
    ];
    expect(await ask({ messages })).toMatchObject({ kind: "reply" });
    expect(roles(requests.at(-1))).toBe("user assistant tool assistant user");
  });

  it("leaves reasoning out for a server that will not take it back", async () => {
    const script = refusing(
      ({ raw }) => raw.includes("reasoning_content"),
      "property 'reasoning_content' is unsupported",
    );
    const { ask } = await served([{ reasoning: "Hmm.", calls: [call] }, script, script]);
    expect(await ask({ messages: continued([{ role: "user", text: "Hello" }], await ask()) })).toMatchObject({
      kind: "reply",
    });
  });

  it("leaves images out for a model that cannot see, and tells both the user and the model", async () => {
    const { ask, notices, requests } = await served(
      refusing(({ messages }) => messages[0].images, "image input is not supported"),
    );
    await ask({ messages: [{ role: "user", text: "Look", images: [{ mediaType: "image/png", data: "AAAA" }] }] });
    expect(requests[1].text).toContain("which you cannot see");
    expect(notices).toEqual([expect.stringContaining("did not accept an image (400 image input is not")]);
  });

  const image = (name, data) => ({ name, mediaType: "image/png", data });
  const [small, large, broken] = [image("a.png", "AAAA"), image("b.png", "B".repeat(400)), image("c.png", "CCCC")];

  it.each([
    [400, "image exceeds 5 MB maximum", large],
    [413, "Request Entity Too Large", large],
    [400, "Could not process image", broken],
  ])("after %i %s, leaves out that image alone", async (status, error, refused) => {
    const { ask, notices, requests } = await served(({ raw }) => (raw.includes(refused.data) ? { status, error } : OK));
    const first = [{ role: "user", text: "Look", images: [small] }];
    const messages = [
      ...continued(first, await ask({ messages: first })),
      { role: "user", text: "And", images: [large, broken] },
    ];
    const later = [...continued(messages, await ask({ messages })), { role: "user", text: "More" }];

    const { body, messages: sent } = requests.at(-1);
    expect(body.messages[1]).toEqual(requests[0].body.messages[1]);
    expect(sent[2]).toMatchObject({
      images: ["image/png"],
      text: expect.stringContaining(`${refused.name}, which you cannot`),
    });
    expect(notices).toEqual([expect.stringContaining(`did not accept the image ${refused.name} (${status} ${error})`)]);

    const before = requests.length;
    await ask({ messages: later });
    await ask({ conversation: "another", messages: [{ role: "user", text: "Look", images: [{ ...small }] }] });
    expect(requests[before].body.messages.slice(0, 4)).toEqual(body.messages);
    expect(requests.slice(before + 1)).toMatchObject([{ messages: [{ images: ["image/png"] }] }]);
  });
});
