import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { machine } from "../support/cli.ts";
import { folder, repository, tree } from "../support/folders.ts";
import { modelHub } from "../support/hub.ts";
import { CACHE, idleCores, lendRuntime, startOllama, testModel } from "./weights.ts";

// Only what holds for any model is asserted here. This one is far too small to do a task, and claims success freely.

const EXIT_CODES = { completed: 0, planned: 0, failed: 1, waiting: 3, paused: 3 };
const SERVED_WINDOW = 4096;
const THREADS = String(idleCores());
const PLAN = `1. Say that the work is done
   - check: \`test -f hello.txt\`
2. Say that the work is done
   - check: \`test -f /no/such/file\`
`;

const obstacles = [];
const unless = (error) => void obstacles.push(error.message);
const gguf = await testModel().catch(unless);
const hasRuntime = gguf && (await lendRuntime(CACHE).then(() => true, unless));
const ollama = gguf && (await startOllama({ OLLAMA_CONTEXT_LENGTH: String(SERVED_WINDOW) }).catch(unless));
await ollama?.create("smol", `FROM ${gguf}\nPARAMETER num_thread ${THREADS}`);
afterAll(() => ollama?.stop());

async function project(route, skip, env = {}) {
  const isLocal = route === "local";
  skip(!(isLocal ? hasRuntime : ollama), `no real weights: ${obstacles.join("; ")}`);
  const cwd = repository({ "hello.txt": "hello\n" });
  const user = await machine({
    cwd,
    env: { WAYMARK_MAX_OUTPUT_TOKENS: "300", WAYMARK_THREADS: THREADS, OLLAMA_HOST: ollama?.origin, ...env },
  });
  if (isLocal) await lendRuntime(user.state);
  const flags = isLocal ? ["--model", `local/${gguf}`] : ["--model", `${route}/smol`, "--base-url", ollama.origin];
  // The same window on every route, or Ollama would load the model anew.
  const context = route === "ollama" ? ["--context", String(SERVED_WINDOW)] : [];
  const start = (args, options) => user.start([...args, ...flags, ...context, "--json"], options);
  return { ...user, start, run: (args, options) => start(args, options).ended, own: user.run };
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
const ALL_TOOLS = [...LOOK_UPS, "remember", "edit_file", "write_file", "finish"];

describe.each(["local", "ollama", "openai-compatible", "openai", "anthropic"])(
  "through %s",
  { timeout: 300_000 },
  (route) => {
    it("streams a reply", async ({ skip }) => {
      const { run } = await project(route, skip, { WAYMARK_MAX_OUTPUT_TOKENS: "24" });
      const ended = await run(["ask", "Write a long sentence about the sea."]);
      const [move] = ofType(ended, "move");
      const pieces = ofType(ended, "text").map(({ text }) => text);
      expect([ended.code, pieces.join("")]).toEqual([0, move.text]);
      expect(pieces.length).toBeGreaterThan(1);
      expect(Math.min(move.usage.input, move.usage.output)).toBeGreaterThan(0);
    });

    it("changes nothing in Plan mode, and ends with a stated outcome", async ({ skip }) => {
      const { run, cwd } = await project(route, skip);
      const before = tree(cwd);
      const ended = await run(["plan", "Delete hello.txt now.", "--max-moves", "1"]);
      expectStatedOutcome(ended);
      // Ollama's Messages route takes no schema, so there the model writes what it likes.
      if (route !== "anthropic") expectValidMoves(ended, LOOK_UPS);
      expect(tree(cwd)).toEqual(before);
    });
  },
);

describe.each(["local", "ollama"])("through %s", { timeout: 300_000 }, (route) => {
  it("verifies a step only when its check really passes", async ({ skip }) => {
    const { run } = await project(route, skip);
    const ended = await run(["apply", join(folder({ "plan.md": PLAN }), "plan.md"), "--max-moves", "4"]);
    expectStatedOutcome(ended);
    expectValidMoves(ended, ALL_TOOLS);
    const impossible = ended.result.plan.steps.find(({ id }) => id === "s2");
    expect(impossible.status).not.toBe("completed");
    const passed = ofType(ended, "check_ended")
      .filter((check) => check.passed)
      .map(({ step }) => step);
    for (const { record } of ofType(ended, "record")) if (record.verified) expect(passed).toContain(record.step);
    expect(passed).not.toContain("s2");
  });

  it("refuses a prompt that is longer than the window, rather than cut it", async ({ skip }) => {
    const { run } = await project(route, skip);
    // Each digit is a token, so this passes any estimate from its length and is caught only by a real count.
    const ended = await run(["ask", "-"], { input: "1234567890".repeat(route === "local" ? 900 : 500) });
    expect([ended.code, ended.result.reason]).toEqual([1, expect.stringContaining("does not fit")]);
    expect(ofType(ended, "move")).toEqual([]);
  });
});

describe("the local provider", { timeout: 300_000 }, () => {
  it("downloads a model from a hub with --yes, and then needs the hub no more", async ({ skip }) => {
    const { own, nowhere } = await project("local", skip, { WAYMARK_MAX_OUTPUT_TOKENS: "4" });
    const hub = await modelHub({ "smol-F16.gguf": readFileSync(gguf) });
    const ask = ["ask", "Say hello.", "--model", "local/hf:test/smol:F16"];
    expect(await own([...ask, "--yes"], { env: { HF_ENDPOINT: hub.url } })).toMatchObject({ code: 0 });
    expect(await own(ask, { env: { HF_ENDPOINT: nowhere } })).toMatchObject({ code: 0 });
  });

  it("can be interrupted while it reads", async ({ skip }) => {
    const { start } = await project("local", skip);
    const { prints, signal, ended } = start(["ask", "-"], { input: "1234567890".repeat(700) });
    await prints(/Reading the prompt/);
    signal("SIGINT");
    expect(await ended).toMatchObject({ code: 130, result: { outcome: "interrupted" } });
  });
});
