import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { folder } from "../support/folders.ts";

/** Starts `process.mjs` any number of times, and reads which calls those processes have begun. */
export function workerProcesses(store, options) {
  const ledger = join(folder({ ledger: "" }), "ledger");
  const given = JSON.stringify({ dist: inject("dist"), store, ledger, ...options });
  const pool = {
    stderr: "",
    start() {
      const child = spawn(process.execPath, [join(import.meta.dirname, "process.mjs"), given], { env: {} });
      child.stderr.on("data", (text) => (pool.stderr += text));
      onTestFinished(() => void child.kill("SIGKILL"));
      return Object.assign(child, { ended: once(child, "exit") });
    },
    calls: () =>
      readFileSync(ledger, "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
  return pool;
}
