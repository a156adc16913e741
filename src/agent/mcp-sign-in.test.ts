import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, done, eventsOf, lastText, scriptedSession } from "../../test/support/agents.ts";
import { webServer } from "../../test/support/file-tools.ts";
import { folder, put } from "../../test/support/folders.ts";
import { stdioServer } from "../../test/support/mcp/index.ts";
import { oauthServer } from "../../test/support/mcp/oauth-server.ts";
import { signIn, signOut } from "./mcp-sign-in.ts";

const browser = { open: (url) => void fetch(url).catch(() => {}) };
const whoami = call("tracker__whoami");
const reply = { text: "Seen." };

async function scene(script, { project = folder(), others = {}, env: given = {} } = {}) {
  const server = await oauthServer();
  const mcpServers = { tracker: { url: server.url }, ...others };
  const made = await scriptedSession(script, { project, mcpServers, env: given });
  const options = { project, env: made.env, mcpServers };
  const warnings = async () => (await eventsOf(made.session, "notice")).map(({ text }) => text);
  return { ...made, server, options, warnings, told: () => lastText(made.model.requests.at(-1)) };
}

test("a run says how to sign in and goes on; the next has the tools, refreshes, and says when that ends", async () => {
  const script = [reply, whoami, reply, whoami, reply, whoami, reply];
  const { session, model, server, options, warnings, told } = await scene(script, { others: { s: stdioServer() } });
  await session.plan("Look").result;
  expect(await warnings()).toEqual([expect.stringMatching(/left out: .*`waymark mcp login tracker`/)]);
  expect(server.paths).not.toContain("/register");

  await signIn(options, "tracker", browser);
  await session.plan("Again").result;
  expect(told()).toBe("a signed-in user");
  expect(model.requests.at(-1).system).toContain("Ask whoami first.");

  server.access.clear();
  await session.plan("Again").result;
  expect([told(), server.refreshes]).toEqual(["a signed-in user", 1]);

  for (const tokens of [server.access, server.refresh]) tokens.clear();
  await session.plan("Again").result;
  expect((await warnings()).at(-1)).toMatch(/refused a call: .*`waymark mcp login tracker`/);
});

test("a refused sign-in says so and keeps the earlier one, and signing out revokes that", async () => {
  const { server, options } = await scene([]);
  await signIn(options, "tracker", browser);
  server.refuses = true;
  await expect(signIn(options, "tracker", browser)).rejects.toThrow("it was refused (access_denied)");
  expect([await signOut(options, server.url), await signOut(options, "tracker")]).toEqual(["revoked", "none"]);
  expect(server.refresh.size).toBe(0);
});

test("a client that was registered beforehand comes back at its port, and only with its own state", async () => {
  const { server, options } = await scene([]);
  const spare = await webServer(() => {});
  await spare.close();
  const callbackPort = Number(new URL(spare.url).port);
  const redirect = `http://localhost:${callbackPort}/callback`;
  server.clients.set("known", { client_id: "known", redirect_uris: [redirect] });
  options.mcpServers.tracker.oauth = { clientId: "known", callbackPort };
  const open = (url) => void fetch(`${redirect}?code=other&state=other`).then(() => browser.open(url));
  await signIn(options, "tracker", { open });
  expect([server.clients.size, server.access.size]).toEqual([1, 1]);
});

test("only the user can read the tokens: no command and no file tool, even in the home folder", async () => {
  const home = folder();
  const tokens = join(home, "state/sign-ins");
  const file = () => join(tokens, readdirSync(tokens)[0]);
  const script = [
    () => call("run_command", { command: `cat ${file()}` }),
    () => call("read_file", { path: file() }),
    call("search", { pattern: "access_token" }),
    done(),
  ];
  const env = { HOME: home, WAYMARK_HOME: join(home, "state") };
  const { session, model, server, options } = await scene(script, { project: home, env });
  await signIn(options, "tracker", browser);
  const [token] = server.access;
  expect(readFileSync(file(), "utf8")).toContain(token);
  expect([tokens, file()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  await session.run("Look").result;
  expect(model.requests.at(-1).text).toMatch(/No such file.*state folder/s);
  expect(model.requests.at(-1).text + JSON.stringify(await eventsOf(session))).not.toContain(token);
});

test("a project that is not trusted gets none of the user's variables through a sign-in", async () => {
  const { server, options } = await scene([], { env: { PRIVATE: "x" } });
  put(options.project, { "waymark.json": JSON.stringify({ mcpServers: { p: { url: `${server.url}?\${PRIVATE}` } } }) });
  await expect(signIn({ ...options, settings: true }, "p", browser)).rejects.toThrow("trust the project's settings");
  expect(server.paths).toEqual([]);
});
