import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { machine } from "./support/cli.ts";
import { repository } from "./support/folders.ts";
import { DO_GREET, DO_NOTE, finish, GREET, NOTE, publish, SIGN, TASK, write } from "./support/greeting.ts";
import { modelHub } from "./support/hub.ts";
import { modelServer, PROVIDERS, rateLimit, TEST_KEY } from "./support/model-server.ts";

const WRONG = write("wrong.txt", "from a reply that never ended");
const PLAN_AND_APPLY = [publish([GREET, NOTE, SIGN]), ...DO_GREET, ...DO_NOTE, finish("Signed.")];

async function project(provider, script, env = {}) {
  const server = await modelServer(script);
  const via = server.via(provider);
  const user = await machine({ cwd: repository({ "hello.txt": "hello you\n" }), env: { ...via.env, ...env } });
  const read = (path) => existsSync(join(user.cwd, path)) && readFileSync(join(user.cwd, path), "utf8");
  return { server, read, run: (...args) => user.run([...args, ...via.flags, "--json"]) };
}

/** What every step must be told, and that nothing once sent is ever changed. */
function expectSharedMap(requests) {
  const [first, , , second, , third] = requests;
  for (const { text } of requests)
    for (const words of [TASK, GREET.title, NOTE.title, SIGN.title]) expect(text).toContain(words);
  const told = ({ messages }) =>
    messages
      .filter(({ role }) => role === "user")
      .map(({ text }) => text)
      .join("\n");
  expect(told(first)).not.toContain("It greets the world.");
  expect(told(second)).toContain("It greets the world.");
  expect(told(third)).toMatch(/It greets the world\..*The note is there\./s);
  for (const [index, { system, tools, format, messages }] of requests.slice(0, -1).entries()) {
    const next = requests[index + 1];
    expect([next.system, next.tools, next.format]).toEqual([system, tools, format]);
    expect(next.messages.slice(0, messages.length)).toEqual(messages);
    expect(next.messages.length).toBeGreaterThan(messages.length);
  }
}

it.each(Object.keys(PROVIDERS))(
  "plans and applies through %s, past a rate limit, a cut and a stall",
  async (provider) => {
    const troubles = { 1: rateLimit(), 2: { ...WRONG, cut: "reset" }, 4: { ...WRONG, stall: true } };
    const answered = [];
    // A retry is known by its body, so that a stall of the machine's own making changes nothing.
    const script = (request) => {
      const isRetry = answered.at(-1)?.raw === request.raw;
      if (!isRetry) answered.push(request);
      return (!isRetry && troubles[answered.length - 1]) || PLAN_AND_APPLY[answered.length - 1];
    };
    const { server, run, read } = await project(provider, script, { WAYMARK_STALL_SECONDS: "0.6" });

    expect((await run("plan", TASK)).result.outcome).toBe("planned");
    const { code, result, stdout, stderr } = await run("apply");
    expect([code, result.outcome]).toEqual([0, "completed"]);
    expect([read("hello.txt"), read("note.txt"), read("wrong.txt")]).toEqual(["hello world\n", "noted\n", false]);
    expect(stdout + stderr).not.toContain(TEST_KEY);
    expect(answered).toHaveLength(PLAN_AND_APPLY.length);
    expect(server.requests.length).toBeGreaterThanOrEqual(answered.length + 3);
    expectSharedMap(answered.slice(1));
    expect(answered[1].tools.map(({ name }) => name)).toContain("finish");
    for (const { schema } of answered.flatMap(({ tools }) => tools)) {
      expect(Object.keys(schema.properties).slice(0, 2)).toEqual(["progress", "next_moves"]);
      expect(schema.required).toEqual(expect.arrayContaining(["progress", "next_moves"]));
    }
  },
);

it("plans and applies on the schema wire once the server has refused tools", async () => {
  const replies = [...PLAN_AND_APPLY];
  const script = ({ tools }) =>
    tools.length > 0 ? { status: 400, error: "test does not support tools" } : replies.shift();
  const { server, run, read } = await project("ollama", script);
  const { code, events } = await run("run", "--plan", TASK);
  expect([code, read("hello.txt"), read("note.txt")]).toEqual([0, "hello world\n", "noted\n"]);
  expect(events.filter(({ type, text }) => type === "notice" && text.includes("schema wire"))).toHaveLength(1);
  expect(events.find(({ type }) => type === "move")).toMatchObject({
    progress: "Using update_plan",
    next_moves: ["go on"],
  });
  expectSharedMap(server.requests.slice(2));
});

it("marks Anthropic's cache after the system prompt, where the last request ended, and at the end", async () => {
  const { server, run } = await project("anthropic", DO_GREET);
  await run("run", TASK);
  const { system, messages } = server.requests[2].body;
  const marked = [system, ...messages.map(({ content }) => content)].map((blocks) => "cache_control" in blocks.at(-1));
  expect(marked).toEqual([true, false, false, true, false, true]);
  expect(server.requests[2].raw.match(/cache_control/g)).toHaveLength(3);
});

it("plans with --plan-model and applies with --model", async () => {
  const { server, run } = await project("openai", [publish([NOTE]), ...DO_NOTE]);
  expect((await run("run", "--plan", TASK, "--plan-model", "openai/planner")).code).toBe(0);
  expect(server.requests.map(({ model }) => model)).toEqual(["planner", "test", "test"]);
});

describe("a run that cannot go on", () => {
  it.each(["anthropic", "openai", "google", "openai-compatible"])(
    "reports a refusal by %s, and runs none of it",
    async (provider) => {
      const { server, run, read } = await project(provider, [{ ...WRONG, refusal: true }]);
      const { code, result } = await run("run", TASK);
      expect([code, result.reason]).toEqual([1, expect.stringContaining("refused to answer")]);
      expect([server.requests.length, read("wrong.txt")]).toEqual([1, false]);
    },
  );

  it("stops mid-step on a server that fails for good, and resumes there", async () => {
    const down = { status: 500, headers: { "retry-after-ms": "1" } };
    const script = [publish([NOTE]), DO_NOTE[0], down, down, DO_NOTE[1]];
    const { run } = await project("openai-compatible", script, { WAYMARK_RETRIES: "1" });
    const stopped = await run("run", "--plan", TASK);
    expect([stopped.code, stopped.result.plan.steps[0].status]).toEqual([1, "in_progress"]);
    expect((await run("resume")).result.outcome).toBe("completed");
  });

  it("says what to do about a missing key, an unknown model and a server that is down", async () => {
    const { run, nowhere } = await machine();
    const server = await modelServer([{ status: 404, error: "The model `test` does not exist" }]);
    const ended = await Promise.all(
      [["--model", "anthropic/claude-x"], server.flags, ["--model", "ollama/x"]].map((flags) =>
        run(["ask", "Hi", ...flags]),
      ),
    );
    expect(ended).toMatchObject([
      { code: 2, stderr: expect.stringContaining("needs a key: set ANTHROPIC_API_KEY") },
      { code: 2, stderr: expect.stringContaining("check the name after --model") },
      { code: 1, stderr: expect.stringContaining(`Cannot reach ${nowhere} (ECONNREFUSED): start Ollama`) },
    ]);
  });
});

describe("with no model named", () => {
  it("takes a running Ollama, and says so", async () => {
    const server = await modelServer([{ text: "Hello." }]);
    const { run } = await machine({ env: { OLLAMA_HOST: server.origin.replace("http://", "") } });
    expect(await run(["ask", "Hi"])).toMatchObject({
      code: 0,
      stdout: "Hello.\n",
      stderr: expect.stringContaining("ollama/test"),
    });
  });

  it("asks before it downloads the local model, and says so where that cannot be had", async () => {
    const hub = await modelHub({}, { status: 403 });
    const { run, state } = await machine({ env: { HF_ENDPOINT: hub.url } });
    const asked = await run(["ask", "Hi"]);
    expect([asked.code, asked.stdout + asked.stderr]).toEqual([3, expect.stringMatching(/about 3 GB.*\d+ MB/s)]);
    expect(hub.requests).toEqual([]);
    expect(await run(["resume", "--approve"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("did not give out"),
    });
    expect(existsSync(join(state, "runtime"))).toBe(false);
  });
});
