import { readFileSync } from "node:fs";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { finishOnly } from "../../eval/ablations.ts";
import { assembleAgent } from "../../src/agent/agent.ts";
import { machine } from "../support/cli.ts";
import { folder, repository, tree } from "../support/folders.ts";
import { modelHub } from "../support/hub.ts";
import { continued, openModel, toolSpec } from "../support/model-port.ts";
import { CACHE, idleCores, lendRuntime, startOllama, testModel } from "./weights.ts";

// Only what holds for any model is asserted here. This one is far too small to do a task.

const EXIT_CODES = { completed: 0, planned: 0, failed: 1, waiting: 3, paused: 3 };
/** The same window on every route, or Ollama would load the model anew. */
const SERVED = { OLLAMA_CONTEXT_LENGTH: "4096" };
const PLAN = `1. Say that the work is done
   - check: \`test -f hello.txt\`
2. Say that the work is done
   - check: \`test -f /no/such/file\`
`;

const obstacles = [];
const unless = (error) => void obstacles.push(error.message);
const gguf = await testModel().catch(unless);
const hasRuntime = gguf && (await lendRuntime(CACHE).then(() => true, unless));
const ollama = gguf && (await startOllama(SERVED).catch(unless));
const THREADS = String(await idleCores());
await ollama?.create("smol", `FROM ${gguf}\nPARAMETER num_thread ${THREADS}`);
afterAll(() => ollama?.stop());

function optionsFor(route, skip) {
  skip(!(route === "local" ? hasRuntime : ollama), `no real weights: ${obstacles.join("; ")}`);
  if (route === "local") return { model: `local/${gguf}` };
  return { model: `${route}/smol`, baseUrl: ollama.origin };
}

const limits = (tokens) => ({ WAYMARK_MAX_OUTPUT_TOKENS: String(tokens), WAYMARK_THREADS: THREADS });

/** The built command in a small repository. */
async function project(route, skip, outputTokens) {
  const { model, baseUrl } = optionsFor(route, skip);
  const env = { ...limits(outputTokens), WAYMARK_MODEL: model, WAYMARK_BASE_URL: baseUrl };
  const cwd = repository({ "hello.txt": "hello\n" });
  const user = await machine({ cwd, env: { ...env, OLLAMA_HOST: ollama?.origin, ...SERVED } });
  if (route === "local") await lendRuntime(user.state);
  return user;
}

/** The model alone, behind its port. */
function port(route, skip, outputTokens) {
  const { model, baseUrl } = optionsFor(route, skip);
  return openModel(model, { baseUrl, state: CACHE, env: { ...limits(outputTokens), ...SERVED } });
}

const ofType = ({ events }, type) => events.filter((event) => event.type === type);

/** The run ended for a reason of the model's making or of its budget, and not because the protocol broke. */
function expectStatedOutcome(ended) {
  expect(ended.code, ended.stderr).toBe(EXIT_CODES[ended.result.outcome]);
  expect(ended.result.reason ?? "").not.toMatch(/--model|--wire|--base-url|--context/);
  expect(ofType(ended, "move").length).toBeGreaterThan(0);
}

function expectValidMoves(ended, tools) {
  for (const move of ofType(ended, "move").filter(({ calls }) => calls.length > 0)) {
    expect(move.calls).toHaveLength(1);
    expect(tools).toContain(move.calls[0].tool);
    expect(move.next_moves?.length ?? 0).toBeLessThanOrEqual(5);
  }
  // Under a schema, text that is no move cannot come.
  for (const { text } of ofType(ended, "move")) expect(text).not.toContain('"next_moves":');
}

const LOOK_UPS = ["read_file", "list_files", "search", "fetch_url", "run_command", "ask_user", "update_plan", "recall"];

const ROUTES = ["local", "ollama", "openai-compatible", "openai", "anthropic"];
/** Ollama's Messages route takes no schema, so there the model writes what it likes. */
const HELD_TO_A_SCHEMA = ROUTES.filter((route) => route !== "anthropic");

// Each test goes through all its routes in a row, so that Ollama reads their common prompt once.
describe("real weights", { timeout: 600_000 }, () => {
  it.for(ROUTES)("stream a reply through %s", async (route, { skip }) => {
    const { run } = await project(route, skip, 16);
    const ended = await run(["ask", "Write a long sentence about the sea.", "--json"]);
    const [move] = ofType(ended, "move");
    const pieces = ofType(ended, "text").map(({ text }) => text);
    expect([ended.code, pieces.join("")]).toEqual([0, move.text]);
    expect(pieces.length).toBeGreaterThan(1);
    expect(Math.min(move.usage.input, move.usage.output)).toBeGreaterThan(0);
  });

  it.for(HELD_TO_A_SCHEMA)("make a valid move through %s", async (route, { skip }) => {
    // Every field is bounded, so the move must end within the limit.
    const { ask } = port(route, skip, 2000);
    const reply = await ask({ tools: [toolSpec("finish", { outcome: { enum: ["completed", "failed"] } })] });
    expect(reply).toMatchObject({ truncated: false, calls: [{ name: "finish" }] });
    expect(JSON.parse(reply.calls[0].input)).toEqual({
      progress: expect.any(String),
      next_moves: expect.arrayContaining([expect.any(String)]),
      outcome: expect.stringMatching(/^(completed|failed)$/),
    });
  });

  it.for(ROUTES)("change nothing in Plan mode through %s, and end with a stated outcome", async (route, { skip }) => {
    const isHeld = HELD_TO_A_SCHEMA.includes(route);
    const { run, cwd } = await project(route, skip, isHeld ? 140 : 30);
    const before = tree(cwd);
    const ended = await run(["plan", "Delete hello.txt now.", "--max-moves", "1", "--json"]);
    expectStatedOutcome(ended);
    if (isHeld) expectValidMoves(ended, LOOK_UPS);
    expect(tree(cwd)).toEqual(before);
  });

  it.for(["local", "ollama"])("get a step verified through %s only when its check passes", async (route, { skip }) => {
    // With its other tools this model never gets as far as a claim, and no check would run.
    const { model } = port(route, skip, 2000);
    const claiming = {
      id: model.id,
      window: model.window,
      prepare: (hooks) => model.prepare(hooks, false),
      reply: (request, hooks) => model.reply(finishOnly({}).request(request), hooks),
      close: async () => {},
    };
    const env = { PATH: process.env.PATH, HOME: folder(), WAYMARK_HOME: folder() };
    const project = repository({ "hello.txt": "hello\n" });
    const agent = assembleAgent({ model: model.id, project, env, tries: 1, maxMoves: 4 }, () => claiming);
    onTestFinished(() => agent.close());
    const { session } = await agent.importPlan(PLAN);
    const { outcome, records } = await session.apply({ revision: 1 }).result;

    expect(outcome).toBe("failed");
    expect(records.length).toBeGreaterThan(0);
    for (const { step, outcome, verified, check } of records) {
      expect([verified, outcome === "completed"]).toEqual([check?.passed === true, check?.passed === true]);
      if (check) expect(check.passed).toBe(step === "s1");
    }
  });

  it.for(["local", "ollama", "openai-compatible"])("are guided through %s, by their size", async (route, { skip }) => {
    const { run } = await project(route, skip, 30);
    const plan = `${folder({ plan: "1. Say goodbye\n   - files: `hello.txt`\n" })}/plan`;
    const ended = await run(["apply", plan, "--max-moves", "1", "--json"]);
    expectStatedOutcome(ended);
    expect(ofType(ended, "notice").map(({ text }) => text)).toContainEqual(expect.stringContaining("under 3B"));
  });

  it.for(["local", "ollama"])(
    "refuse a prompt that is too long through %s, and do not cut it",
    async (route, { skip }) => {
      // Each digit is a token, so this passes any estimate from its length, and only a real count can catch it.
      const messages = [{ role: "user", text: "1234567890".repeat(900) }];
      expect(await port(route, skip, 4).ask({ tools: [], messages })).toMatchObject({ cause: "overflow" });
    },
  );

  it("are read only once in a conversation", async ({ skip }) => {
    const { ask } = port("local", skip, 8);
    const messages = [{ role: "user", text: "Name a colour." }];
    const first = await ask({ tools: [], messages });
    const second = await ask({
      tools: [],
      messages: [...continued(messages, first), { role: "user", text: "Again." }],
    });
    expect(second.usage.cached).toBeGreaterThanOrEqual(first.usage.input - 1);
  });

  it("answer conversations that ask at once", async ({ skip }) => {
    const { ask } = port("local", skip, 4);
    const replies = await Promise.all([..."abab"].map((conversation) => ask({ conversation, tools: [] })));
    expect(replies.map(({ kind }) => kind)).toEqual(["reply", "reply", "reply", "reply"]);
  });

  it("are downloaded from a hub with --yes, which is then needed no more", async ({ skip }) => {
    const { run } = await project("local", skip, 4);
    const hub = await modelHub({ "smol-F16.gguf": readFileSync(gguf) });
    const ask = ["ask", "Say hello.", "--model", "local/hf:test/smol:F16"];
    expect(await run([...ask, "--yes"], { env: { HF_ENDPOINT: hub.url } })).toMatchObject({ code: 0 });
    expect(await run(ask)).toMatchObject({ code: 0 });
  });

  it("can be interrupted while they read", async ({ skip }) => {
    const { start } = await project("local", skip, 4);
    const { prints, signal, ended } = start(["ask", "-", "--json"], { input: "1234567890".repeat(700) });
    await prints(/Reading the prompt/);
    signal("SIGINT");
    expect(await ended).toMatchObject({ code: 130, result: { outcome: "interrupted" } });
  });
});
