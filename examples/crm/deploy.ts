import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AgentOptions } from "waymark";
import { throwAwayPostgres } from "../../scripts/throw-away-postgres.ts";

const WORKERS = 3;

export interface Deployment {
  /** For the sender and the workers alike. */
  options: AgentOptions;
  /** The file of the books. It stands in for a company's own database. */
  books: string;
  stop(): Promise<void>;
}

/** Does on one machine what a platform would: it starts a database and the workers. */
export async function deploy(given: AgentOptions): Promise<Deployment> {
  // A signal would end the process without its `exit` handlers, which remove all this.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(130));
  const postgres = await throwAwayPostgres();
  const folder = mkdtempSync(join(tmpdir(), "waymark-crm-"));
  const books = join(folder, "books.db");
  const options: AgentOptions = { ...given, store: postgres.url, runOn: "workers", key: "example-company" };

  const env = { ...process.env, CRM_WORKER: JSON.stringify({ books, options }) };
  const program = [...process.execArgv, join(import.meta.dirname, "worker.ts")];
  const workers = Array.from({ length: WORKERS }, () => spawn(process.execPath, program, { env, stdio: "inherit" }));
  const ended = Promise.all(workers.map((worker) => once(worker, "exit")));
  process.once("exit", () => {
    for (const worker of workers) worker.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  });
  console.log(
    `Started Postgres at ${new URL(postgres.url).host}, and workers ${workers.map(({ pid }) => pid).join(", ")}.`,
  );

  let stopping = false;
  void ended.then(() => {
    if (stopping) return;
    console.error("No worker is left, so the task would wait for ever.");
    process.exit(1);
  });
  async function stop(): Promise<void> {
    stopping = true;
    for (const worker of workers) worker.kill("SIGTERM");
    await ended;
    await postgres.remove();
  }
  return { options, books, stop };
}
