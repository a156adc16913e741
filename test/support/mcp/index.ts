import { spawnSync } from "node:child_process";
import { join } from "node:path";

/** The settings entry of a small stdio server; stdio-server.mjs has its options. */
export function stdioServer(options = {}) {
  return { command: process.execPath, args: [join(import.meta.dirname, "stdio-server.mjs"), JSON.stringify(options)] };
}

/** The same, as the child of a launcher such as npx. */
export function launchedServer(options) {
  const { command, args } = stdioServer(options);
  return { command: "sh", args: ["-c", '"$@"; exit', "sh", command, ...args] };
}

/** A zombie does not count: in a container, nothing may reap it. */
export function isRunning(pid) {
  return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
}
