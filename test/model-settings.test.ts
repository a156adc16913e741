import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { call, done, eventsOf, lastText, scriptedAgent, scriptedSession } from "./support/agents.ts";
import { machine } from "./support/cli.ts";
import { folder, repository } from "./support/folders.ts";
import { DO_NOTE, NOTE, publish, TASK } from "./support/greeting.ts";
import { modelServer } from "./support/model-server.ts";

const OK = { text: "Ok" };
const efforts = ({ requests }) => requests.map(({ body }) => body.reasoning_effort);

it("plans with one effort, applies with another, and keeps every header's value to itself", async () => {
  const secrets = ["by-flag-0123456789", "by-variable-0123456789", "for-claude-0123456789"];
  const server = await modelServer([publish([NOTE]), call("run_command", { command: "env" }), ...DO_NOTE]);
  const env = {
    GATEWAY: secrets[0],
    WAYMARK_HEADERS: `B: ${secrets[1]}`,
    ANTHROPIC_CUSTOM_HEADERS: `C: ${secrets[2]}`,
  };
  const { run, state } = await machine({ cwd: repository(), model: server, env: { ...env, WAYMARK_EFFORT: "Low" } });
  const header = ["--header", `X-Key: Bearer ${secrets[0]}`];
  const ended = [await run(["plan", TASK, "--plan-effort", "high", ...header]), await run(["apply", ...header])];
  expect([ended.map(({ code }) => code), efforts(server)]).toEqual([
    [0, 0],
    ["high", "low", "low", "low"],
  ]);
  expect(server.requests[3].headers["x-key"]).toBe(`Bearer ${secrets[0]}`);
  expect(lastText(server.requests[2])).toContain("WAYMARK_EFFORT=Low");
  expect(ended[0].stdout + ended[0].stderr).toContain("--header 'X-Key: …'");
  const stored = readdirSync(state).filter((name) => name.startsWith("waymark.db"));
  const everything = JSON.stringify(ended) + stored.map((name) => readFileSync(join(state, name), "latin1"));
  expect(everything).toContain("WAYMARK_EFFORT=Low");
  for (const secret of secrets) expect(everything).not.toContain(secret);
});

it("keeps an effort that was picked until the options name another", async () => {
  const server = await modelServer(() => OK);
  const options = { ...server.options, store: join(folder(), "store.db") };
  const { session } = await scriptedSession([], { ...options, effort: "low" });
  const askWith = async (effort) =>
    (await scriptedAgent([], { ...options, effort }).agent.openSession(session.id)).ask("Hi").result;
  await session.ask("Hi").result;
  await askWith(undefined);
  await session.send({ type: "effort", effort: "max" });
  for (const effort of ["low", undefined, "high", "auto"]) await askWith(effort);
  expect(efforts(server)).toEqual(["low", "low", "max", "max", "high", undefined]);
  expect((await session.view()).effort).toBe("auto");
});

it("asks for trust in a project's headers, and names their variables but no value", async () => {
  const server = await modelServer([done()]);
  const headers = { "X-Key": `\${GATEWAY}`, "X-Plain": "written-0123456789" };
  const project = folder({ "waymark.json": JSON.stringify({ headers }) });
  const env = { GATEWAY: "variable-0123456789" };
  const { session } = await scriptedSession([], { ...server.options, project, settings: true, env });
  const { requests } = await session.run("Do it").result;
  expect(requests[0].settings).toEqual([
    `header "X-Key", with \${GATEWAY}`,
    'header "X-Plain", with the value in the file',
  ]);
  expect(server.requests).toEqual([]);
  await session.resume({ approve: true }).result;
  expect(server.requests[0].headers).toMatchObject({ "x-key": env.GATEWAY, "x-plain": headers["X-Plain"] });
  expect(JSON.stringify(await eventsOf(session))).not.toContain("0123456789");
});

it("sends the headers to one provider only", async () => {
  const server = await modelServer(() => OK);
  const options = { planModel: "openai/planner", headers: { a: "1" }, env: { OPENAI_BASE_URL: server.url } };
  const { session } = await scriptedSession([], { ...server.options, ...options });
  await session.plan("Hi").result;
  await session.ask("Hi").result;
  expect(server.requests.map(({ headers }) => headers.a)).toEqual([undefined, "1"]);
});

it("keeps the address and the headers for the session's model when a resume does not name it", async () => {
  const [own, other] = [await modelServer(() => OK), await modelServer(() => OK)];
  const env = { ANTHROPIC_BASE_URL: other.url };
  const options = { planModel: "anthropic/planner", headers: { a: "1" }, store: join(folder(), "store.db"), env };
  for (const provider of ["openai", "openai-compatible"]) {
    const { session } = await scriptedSession([], { ...own.via(provider).options, ...options });
    await session.ask("Hi").result;
    const { agent } = scriptedAgent([], { ...options, model: undefined, baseUrl: own.url });
    const resumed = await agent.openSession(session.id);
    await resumed.ask("Hi").result;
    await resumed.plan("Hi").result;
  }
  expect(own.requests.map(({ headers }) => headers.a)).toEqual(["1", "1", "1", "1"]);
  expect(other.requests.map(({ headers }) => headers.a)).toEqual([undefined, undefined]);
});

it("leaves a gateway's address and headers where they are when a fallback model has its own server", async () => {
  const gateway = await modelServer([call("finish", { outcome: "failed", summary: "Too hard." })]);
  const other = await modelServer([done()]);
  const { session } = await scriptedSession([], {
    ...gateway.via("anthropic").options,
    headers: { a: "1" },
    fallbackModel: "openai-compatible/big",
    env: { OPENAI_COMPATIBLE_BASE_URL: other.url },
  });
  expect((await session.run("Do it").result).outcome).toBe("completed");
  expect([gateway, other].map(({ requests }) => requests.map(({ headers }) => headers.a))).toEqual([
    ["1"],
    [undefined],
  ]);
});

it("does not lend the fallback model's OpenAI key to the first model's server", async () => {
  const server = await modelServer(() => OK);
  for (const fallbackModel of [undefined, "openai/big"]) {
    const { session } = await scriptedSession([], { ...server.options, fallbackModel, env: { OPENAI_API_KEY: "k" } });
    await session.ask("Hi").result;
  }
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer k", undefined]);
});

it("asks for trust in a project's fallback model, and takes the variable's without asking", async () => {
  const server = await modelServer(({ model }) =>
    model === "test" ? call("finish", { outcome: "failed", summary: "Too hard." }) : done(),
  );
  const project = folder({ "waymark.json": JSON.stringify({ fallbackModel: "openai-compatible/theirs" }) });
  const start = async (env) => {
    const { session } = await scriptedSession([], { ...server.options, project, settings: true, env });
    return { session, requests: (await session.run("Do it").result).requests };
  };
  const { session, requests } = await start({});
  expect([requests[0].settings, server.requests]).toEqual([["fallbackModel: openai-compatible/theirs"], []]);
  await session.resume({ approve: true }).result;
  await start({ WAYMARK_FALLBACK_MODEL: "openai-compatible/mine" });
  expect(server.requests.map(({ model }) => model)).toEqual(["test", "theirs", "test", "mine"]);
});
