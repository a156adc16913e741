import fs from "node:fs";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { machine } from "./support/cli.ts";
import { folder, put, repository, tree } from "./support/folders.ts";
import { isRunning, launchedServer, stdioServer } from "./support/mcp/index.ts";
import { modelServer } from "./support/model-server.ts";

const FILESYSTEM = resolve(
  import.meta.dirname,
  "../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
);
const filesystem = { command: process.execPath, args: [FILESYSTEM, "."] };

const call = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
const finish = call("finish", { outcome: "completed", summary: "Done." });
const publish = call("update_plan", { title: "Notes", steps: [{ title: "Write them" }] });
const results = (events) => events.filter(({ type }) => type === "call_ended");

/** A machine whose user has these servers in their own settings, which need no trust. */
async function withServers(mcpServers, script) {
  const model = await modelServer(script);
  const XDG_CONFIG_HOME = folder({ "waymark/waymark.json": JSON.stringify({ mcpServers }) });
  return { model, ...(await machine({ cwd: repository({ "a.txt": "alpha" }), model, env: { XDG_CONFIG_HOME } })) };
}

it("reads and writes through the real filesystem server, and undoes what it wrote", async () => {
  const write = call("fs__write_file", { path: "b.txt", content: "beta" });
  const { run, cwd } = await withServers({ fs: filesystem }, [
    call("fs__read_text_file", { path: "a.txt" }),
    write,
    finish,
  ]);
  const { code, events } = await run(["run", "Copy it", "--json"]);
  expect(code).toBe(0);
  expect(results(events).slice(0, 2)).toMatchObject([
    { ok: true, output: expect.stringContaining("alpha") },
    { ok: true, files: [{ path: "b.txt", change: "added" }] },
  ]);
  expect(fs.readFileSync(join(cwd, "b.txt"), "utf8")).toBe("beta");
  await run(["undo"]);
  expect(fs.existsSync(join(cwd, "b.txt"))).toBe(false);
});

it("neither offers nor calls a tool in Plan mode unless it is marked read-only", async () => {
  const script = [
    call("fs__write_file", { path: "b.txt", content: "beta" }),
    call("fs__read_text_file", { path: "a.txt" }),
    call("own__touch"),
    publish,
  ];
  const { run, cwd, model } = await withServers({ fs: filesystem, own: stdioServer() }, script);
  const before = tree(cwd);
  const { result, events } = await run(["plan", "Copy it", "--json"]);
  expect(result.outcome).toBe("planned");
  expect(results(events).map(({ ok }) => ok)).toEqual([false, true, false, true]);
  const offered = model.requests[0].tools.map(({ name }) => name);
  expect(offered).toEqual(expect.arrayContaining(["fs__read_text_file", "own__look"]));
  expect(offered.filter((name) => /write|edit|move|create|touch/.test(name))).toEqual([]);
  expect(tree(cwd)).toEqual(before);
});

it("starts a project's server only once the user trusts its settings", async () => {
  const pidFile = join(folder(), "pid");
  const { run, cwd } = await withServers({}, [call("own__touch"), finish]);
  put(cwd, { "waymark.json": JSON.stringify({ mcpServers: { own: stdioServer({ pidFile }) } }) });
  expect((await run(["run", "Touch it", "--yes"])).code).toBe(3);
  expect(fs.existsSync(pidFile)).toBe(false);
  expect((await run(["resume", "--approve"])).code).toBe(0);
  expect(fs.existsSync(join(cwd, "touched"))).toBe(true);
  expect(isRunning(fs.readFileSync(pidFile, "utf8"))).toBe(false);
});

it("goes on past a dead server, and prints nothing of a noisy one", async () => {
  const servers = { dead: { command: "no-such-program" }, noisy: stdioServer({ noisy: true }) };
  const { run } = await withServers(servers, [call("noisy__look"), finish]);
  const { code, stdout, stderr } = await run(["run", "Look"]);
  expect(code).toBe(0);
  expect(stderr).toContain('"dead" is left out');
  expect(stdout + stderr).not.toContain("NOISE");
});

it.each(["SIGINT", "SIGKILL"])("leaves no server behind after %s in the middle of a call", async (name) => {
  const pidFile = join(folder(), "pid");
  const { start } = await withServers({ own: launchedServer({ stubborn: true, pidFile }) }, [call("own__hang")]);
  const command = start(["run", "Wait", "--json"]);
  await command.prints(/call_started/);
  command.signal(name);
  await command.ended;
  await expect.poll(() => isRunning(fs.readFileSync(pidFile, "utf8")), { timeout: 10_000 }).toBe(false);
});
