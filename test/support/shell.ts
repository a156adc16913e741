import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openShell } from "../../src/workspace/shell/index.ts";
import { folder } from "./folders.ts";

/** The shell of one run on a scratch machine, closed when the test ends. */
export function shellIn(root, { env = {}, home = folder(), state = folder(), copy = undefined } = {}) {
  const shell = openShell({ root, state, copy, env: { PATH: process.env.PATH, HOME: home, ...env } });
  onTestFinished(() => shell.close());
  const signal = new AbortController().signal;
  const runIn =
    (where) =>
    (command, options = {}) =>
      shell.run(command, { where, signal, timeoutMs: 30_000, ...options });
  const check = (command, outside = false) => shell.check(command, { outside, signal });
  return { shell, home, state, check, plan: runIn("plan"), agent: runIn("agent"), outside: runIn("outside") };
}

/** A listener on this path, or else on a free loopback port. It answers "pong" and counts its connections. */
export async function listener(path = undefined) {
  const heard = { connections: 0, port: 0 };
  const server = createServer((socket) => {
    heard.connections++;
    socket.on("error", () => {}).end("pong");
  });
  await once(path ? server.listen(path) : server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  heard.port = server.address().port;
  return heard;
}

/** A command that prints what a listener answers. `target` is a port or a path. */
export function dial(target) {
  const address = typeof target === "number" ? `${target}, "127.0.0.1"` : JSON.stringify(target);
  return `node -e 'net.connect(${address}).pipe(process.stdout)'`;
}

/** A command that listens on this path, connects to itself and prints "pong". */
export function ownSocket(path) {
  return `node -e 'const s = net.createServer((c) => s.close() && c.end("pong")).listen("${path}", () => net.connect("${path}").pipe(process.stdout))'`;
}

/** A command that sleeps under a name of its own, and a count of the processes of that name. */
export function sleeper() {
  const seconds = `600.${process.pid}${Math.floor(Math.random() * 1e9)}`;
  const isIt = (pid) => {
    try {
      return fs.readFileSync(join("/proc", pid, "cmdline"), "utf8") === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  return { sleep: `sleep ${seconds}`, running: () => fs.readdirSync("/proc").filter(isIt).length };
}

/** A folder with these shell scripts as programs. */
export function programs(scripts, bin = folder()) {
  for (const [name, script] of Object.entries(scripts)) {
    fs.writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  return bin;
}
