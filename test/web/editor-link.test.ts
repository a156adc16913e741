import { fork } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import { machine } from "../support/cli.ts";
import { folder } from "../support/folders.ts";
import { DO_GREET, greetingProject, held, move, write } from "../support/greeting.ts";
import { eventually, startServer } from "./support.ts";

// The server as the VS Code extension starts it. The extension itself is tested in test/real/vscode.test.ts.

/** Plays the extension, for an editor that has no unsaved text. */
async function startForEditor(user) {
  const env = { ...user.env, ELECTRON_RUN_AS_NODE: "1" };
  const child = fork(user.command, ["web", "--editor", "--port", "0"], {
    cwd: user.cwd,
    env,
    execArgv: [],
    silent: true,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [{ url }] = await once(child, "message");
  child.on("message", ({ id }) => child.send({ id }));
  const { origin, searchParams } = new URL(url);
  const authorization = `Bearer ${searchParams.get("token")}`;
  const api = async (path, json) => {
    const body = json && { method: "POST", body: JSON.stringify(json) };
    return (await fetch(`${origin}/api${path}`, { ...body, headers: { authorization } })).json();
  };
  return { child, origin, authorization, api };
}

it("is guarded as ever, prints no token, and needs an editor at the other end", async () => {
  const user = await machine();
  const { child, origin, authorization } = await startForEditor(user);
  const statusWith = async (headers) => (await fetch(`${origin}/api/sessions`, { headers })).status;
  expect(await statusWith({ authorization })).toBe(200);
  expect(await statusWith({})).toBe(401);
  expect(await statusWith({ authorization, origin: "vscode-webview://panel" })).toBe(403);
  expect([child.stdout.read(), child.stderr.read()]).toEqual([null, null]);
  expect((await user.run(["web", "--editor"])).stderr).toContain("only for Waymark's extension");
});

it("gives both sides of a change, keeps its channel from commands, and ends in mid-run when the editor goes", async () => {
  const last = held(write("never.txt", ""));
  const command = "printf '\\0' > data.bin; echo \"[$ELECTRON_RUN_AS_NODE$NODE_CHANNEL_FD]\"; echo {} >&3";
  const project = await greetingProject([
    ...DO_GREET.slice(0, 2),
    write("empty.txt", ""),
    move("run_command", { command }),
    last,
  ]);
  const { child, api } = await startForEditor(project);
  const { id } = await api("/sessions", {});
  await api(`/sessions/${id}/commands`, { type: "message", mode: "agent", text: "Greet" });
  await last.asked;
  expect(project.model.requests.at(-1).raw).toMatch(/\[\].*3: Bad file descriptor/);

  const compare = (path) => api(`/sessions/${id}/compare?path=${path}`);
  expect(await compare("hello.txt")).toEqual({ before: "hello you\n", after: "hello world\n" });
  expect(await compare("empty.txt")).toEqual({ before: null, after: "" });
  expect((await compare("data.bin")).error.message).toContain("is not text");
  expect((await compare(".git/config")).error.message).toContain("no change to .git/config");

  child.disconnect();
  await eventually(() => child.exitCode).toBe(0);
  const [session] = await (await (await startServer(project)).api("/sessions")).json();
  expect(session).toMatchObject({ running: false, outcome: "interrupted" });
});

it("says that the tour needs Node, on a machine where only the editor has one", async () => {
  const { api } = await startForEditor(await machine({ env: { PATH: folder() } }));
  expect((await api("/tour", {})).error.message).toContain("no node on PATH");
});
