import { expect, test } from "vitest";
import { scene } from "../safety/scenes.ts";
import { on } from "../support/hooks.ts";
import { oauthServer } from "../support/mcp/oauth-server.ts";
import { finish, move, write } from "./scenes.ts";

test("imported hooks and servers work once trusted, with a sign-in from the command line", async () => {
  const server = await oauthServer();
  const { run, start, approving, read } = await scene([move("tracker__whoami"), write("b"), finish()], {
    ".mcp.json": JSON.stringify({ mcpServers: { tracker: { type: "http", url: server.url } } }),
    ".claude/settings.json": JSON.stringify({
      hooks: on("PostToolUse", "echo ran >> log", { matcher: "mcp__.*|Write" }),
    }),
  });
  expect((await run("import")).events).toMatchObject([{ status: "new" }, { status: "new" }]);
  const login = start(["mcp", "login", "tracker", "--json"]);
  await expect.poll(() => login.printed.stdout, { timeout: 30_000 }).toContain("\n");
  await fetch(JSON.parse(login.printed.stdout).url);
  expect((await login.ended).result).toEqual({ server: "tracker", signedIn: true });
  expect(await approving("run", "Go")).toMatchObject({ questions: [{ kind: "trust" }], outcome: "completed" });
  // A hook follows only a call that has succeeded.
  expect(read("log")).toBe("ran\nran\n");
});

test("what a hook had changed when the run was killed is undone with the rest", async () => {
  const hooks = on("PostToolUse", "touch late; sleep 60");
  const { run, start, has } = await scene([write("b")], { "waymark.json": JSON.stringify({ hooks }) });
  await run("run", "Go");
  const running = start(["resume", "--approve"]);
  await expect.poll(() => has("late"), { timeout: 30_000 }).toBe(true);
  running.child.kill("SIGKILL");
  await running.ended;
  expect((await run("undo")).code).toBe(0);
  expect([has("b"), has("late")]).toEqual([false, false]);
});
