import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call, done, eventsOf, gate } from "../../../test/support/agents.ts";
import { repository } from "../../../test/support/folders.ts";
import { modelServer, PASSES_TRIAL, PROVIDERS, TEST_KEY } from "../../../test/support/model-server.ts";
import { createAgent } from "../agent.ts";
import { connect, connectState, namesOn } from "./index.ts";
import { forgetConnected } from "./stored.ts";

const HELLO = { text: "Hello." };
const sent = (server) => JSON.stringify(server.requests.map(({ headers }) => headers));

/** A user whose project is their home folder, with an agent that was opened before anything was connected. */
function user({ env: extra = {}, ...more } = {}) {
  const home = repository({ "notes.txt": "Notes" });
  const state = join(home, "state");
  const env = { PATH: process.env.PATH, HOME: home, WAYMARK_HOME: state, ...extra };
  const options = { env, project: home, settings: true, ...more };
  const open = (others = {}) => {
    const agent = createAgent({ ...options, ...others });
    onTestFinished(() => agent.close());
    return agent;
  };
  const agent = open();
  return {
    options,
    state,
    file: join(state, "connected-model.json"),
    agent,
    ask: async (others?) => (await (others ? open(others) : agent).createSession()).ask("Hi").result,
    connect: (server, form = {}, signal = new AbortController().signal) =>
      connect(
        options,
        { provider: "openai-compatible", name: "test", address: server.origin, key: TEST_KEY, ...form },
        signal,
      ),
  };
}

test.each(Object.keys(PROVIDERS))(
  "%s is tried, stored, and used by an agent that is already open",
  async (provider) => {
    const server = await modelServer([...PASSES_TRIAL, HELLO]);
    const { options, connect, ask } = user();
    expect(await connect(server, { provider })).toMatchObject({ model: `${provider}/test` });
    expect(await ask()).toMatchObject({ outcome: "completed", output: "Hello." });
    expect(JSON.stringify(server.requests[2].headers)).toContain(TEST_KEY);
    expect(connectState(options).connected).toEqual({
      provider,
      name: "test",
      address: server.origin + PROVIDERS[provider].path,
      hasKey: true,
    });
  },
);

test("only the user can read the key: no command, no file tool and no mention, even in the home folder", async () => {
  const { agent, file, connect } = user();
  const server = await modelServer([
    ...PASSES_TRIAL,
    call("run_command", { command: `cat ${file}; env` }),
    call("read_file", { path: file }),
    call("search", { pattern: "key-for" }),
    done(),
  ]);
  writeFileSync(file, "left by another program", { mode: 0o644 });
  await connect(server);
  expect(readFileSync(file, "utf8")).toContain(TEST_KEY);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const session = await agent.createSession();
  await session.run("Look at @state/connected-model.json, @./ and @diff").result;
  expect(server.requests.at(-1).text).toMatch(/No such file.*state folder/s);
  expect(server.requests.at(-1).raw + JSON.stringify(await eventsOf(session))).not.toContain(TEST_KEY);
});

test("the key goes to no other server, whatever sends the provider's requests there", async () => {
  const [server, other] = [await modelServer(PASSES_TRIAL), await modelServer(() => HELLO)];
  const { options, connect, ask } = user();
  await connect(server);
  const model = "openai-compatible/test";
  await ask({ model, baseUrl: other.url });
  await ask({ model, env: { ...options.env, OPENAI_COMPATIBLE_BASE_URL: other.url } });
  await ask({ model: "anthropic/test", baseUrl: other.url });
  await connect(other, { key: "" });
  await ask();
  expect(other.requests).toHaveLength(5);
  expect(sent(other)).not.toContain(TEST_KEY);
  expect(connectState(options).connected.hasKey).toBe(false);
});

test.each(["openai-compatible", "anthropic"])(
  "%s at a new address gets no key or header that was meant for another",
  async (provider) => {
    const server = await modelServer(() => HELLO);
    const env = {
      OPENAI_API_KEY: "meant-1",
      ANTHROPIC_AUTH_TOKEN: "meant-2",
      ANTHROPIC_CUSTOM_HEADERS: "X-A: meant-3",
    };
    const { connect, ask } = user({ env, headers: { "X-B": "meant-4" } });
    await connect(server, { provider, key: "" });
    expect(await ask()).toMatchObject({ output: "Hello." });
    expect(sent(server)).not.toContain("meant");
  },
);

test("the stored key is kept for its own server, and comes before a variable's", async () => {
  const server = await modelServer(() => HELLO);
  const { connect, ask } = user({ env: { OPENAI_COMPATIBLE_BASE_URL: server.url, OPENAI_API_KEY: "stale" } });
  await connect(server);
  await connect(server, { name: "larger", address: "", key: "" });
  await ask();
  expect(server.requests.at(-1)).toMatchObject({ model: "larger", headers: { authorization: `Bearer ${TEST_KEY}` } });
});

test.each([TEST_KEY, "s3c.et"])("a server that repeats the key %s gets it into no error and no event", async (key) => {
  const repeats = { status: 400, error: `No good: ${key}.` };
  const server = await modelServer([repeats, ...PASSES_TRIAL, repeats]);
  const { agent, connect } = user();
  const error = await connect(server, { key }).catch((error) => error);
  const masked = /No good: \[key\]/;
  expect(error.message).toMatch(masked);
  await connect(server, { key });
  const session = await agent.createSession();
  expect((await session.ask("Hi").result).reason).toMatch(masked);
  expect(JSON.stringify([error, await eventsOf(session)])).not.toContain(key);
});

test.each([
  [{}, "model_stored_key_refused"],
  [{ key: "two words" }, "connect_odd_key"],
  [{ address: "" }, "connect_no_address"],
  [{ address: "ftp://127.0.0.1" }, "model_bad_address"],
])("%j is refused as %s, and the stored model stays", async (form, code) => {
  const server = await modelServer([...PASSES_TRIAL, { status: 401 }]);
  const { file, connect } = user();
  await connect(server);
  const before = readFileSync(file, "utf8");
  await expect(connect(server, { name: "other", ...form })).rejects.toMatchObject({ messageCoded: { code } });
  expect(readFileSync(file, "utf8")).toBe(before);
});

test("an address that holds a secret, or that a setting overrides, is refused before any request", async () => {
  const [server, other] = [await modelServer([]), await modelServer([])];
  for (const address of [`${server.url}?key=abc`, server.url.replace("//", "//me:abc@")])
    await expect(user().connect(server, { address })).rejects.toThrow(/no login and no query/);
  await expect(user({ baseUrl: other.url }).connect(server)).rejects.toThrow(
    `baseUrl sends this provider's requests to ${other.url}`,
  );
  await expect(user({ env: { OPENAI_BASE_URL: other.url } }).connect(server)).rejects.toThrow(/remove OPENAI_BASE_URL/);
  expect([server.connections(), other.connections()]).toEqual([0, 0]);
});

test("a trial that is given up stores nothing", async () => {
  const reply = gate();
  const server = await modelServer([() => reply.pass(HELLO)]);
  const { file, connect } = user();
  const controller = new AbortController();
  const trying = connect(server, {}, controller.signal);
  await reply.reached;
  controller.abort();
  await expect(trying).rejects.toThrow("Interrupted");
  expect(existsSync(file)).toBe(false);
});

test("a model that calls no tool is stored, with a warning", async () => {
  const { warnings } = await user().connect(await modelServer([HELLO]));
  expect(warnings.map(({ code }) => code)).toEqual(["trial_no_call", "trial_guessed_window"]);
});

test("a forgotten or damaged one is not used, nor any by a program that reads no settings", async () => {
  const server = await modelServer(PASSES_TRIAL);
  const { state, file, connect, ask } = user();
  const model = "openai-compatible/test";
  const unknown = { reasonCoded: { code: "model_no_address" } };
  await connect(server);
  expect(await ask({ model, settings: false })).toMatchObject(unknown);
  forgetConnected(state);
  expect(await ask({ model })).toMatchObject(unknown);
  writeFileSync(file, `{"model": "${model}", "address": 5`);
  expect(await ask({ model })).toMatchObject(unknown);
});

test("a server's models are listed, or else the reason is given", async () => {
  const { options } = user();
  const server = await modelServer([], { models: ["qwen", "nomic-embed"], parameters: 1e9 });
  const silent = await modelServer([]);
  const names = (provider, { origin }) => namesOn(options, { provider, address: origin });
  expect([await names("ollama", server), await names("openai-compatible", server)]).toEqual([
    ["qwen"],
    ["weights.gguf"],
  ]);
  await expect(names("openai-compatible", silent)).rejects.toThrow("does not list its models");
});
