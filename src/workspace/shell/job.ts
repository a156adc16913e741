import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { constants } from "node:os";
import type { Readable, Writable } from "node:stream";
import type { Env } from "../../system/env.ts";
import { Output } from "./output.ts";
import { textOf } from "./paths.ts";

export interface Launch {
  argv: string[];
  cwd: string;
  env: Env;
  /** What the program can read from descriptor 4. */
  input?: Buffer;
  /** As in `Wait`. */
  stdin?: string;
}

export interface Wait {
  signal: AbortSignal;
  timeoutMs: number;
  /** Wait only for the first output. */
  background?: boolean;
  /** Run at a low priority. */
  yields?: boolean;
  /** For a command that is asked something: it reads this, and its answer is kept apart from its other output. */
  stdin?: string;
}

export type JobStatus = { kind: "exit"; code: number } | { kind: "running" | "timeout" | "aborted" };

/**
 * Node's pipes are sockets, on which `> /dev/stderr` fails, so the output goes through a real pipe. The exit code comes
 * on descriptor 3, as a process left in the background may hold that pipe open for long after.
 */
const RELAY = `{ "$@" 3>&-; echo $? >&3; } 2>&1 | { trap '' INT TERM; command -p cat; }`;
/** The same with a pipe for each of the three streams. */
const RELAY_APART = `{ { command -p cat 2>&- | { "$@" 3>&- 5>&-; echo $? >&3; } | command -p cat >&5; } 2>&1 | command -p cat >&2; } 5>&1`;
const MAX_ANSWER_BYTES = 4_000_000;
/** A background command's first output is whole after this much silence, and is awaited no longer than the limit. */
const QUIET_MS = 400;
const FIRST_OUTPUT_MS = 2_500;

/** A command's processes: a session of their own, with no terminal and no input. */
export class Job {
  readonly output = new Output();
  readonly pid: number | undefined;
  readonly #answer: Buffer[] = [];
  #answerBytes = 0;
  #code: number | undefined;
  #closed = false;
  #changed: () => void = () => {};

  constructor({ argv, cwd, env, input, stdin }: Launch) {
    const apart = stdin === undefined ? "ignore" : "pipe";
    const child = spawn("/bin/sh", ["-c", stdin === undefined ? RELAY : RELAY_APART, "sh", ...argv], {
      cwd,
      env,
      detached: true,
      stdio: [apart, "pipe", apart, "pipe", input ? "pipe" : "ignore"],
    });
    this.pid = child.pid;
    (child.stdio?.[4] as Writable | undefined)?.on("error", () => {}).end(input);
    child.stdin?.on("error", () => {}).end(stdin);
    if (child.stderr)
      child.stdout?.on("data", (chunk: Buffer) => {
        this.#answerBytes += chunk.length;
        if (this.#answerBytes <= MAX_ANSWER_BYTES) this.#answer.push(chunk);
      });
    (child.stderr ?? child.stdout)?.on("data", (chunk: Buffer) => {
      this.output.add(chunk);
      this.#changed();
    });
    (child.stdio?.[3] as Readable | undefined)?.once("data", (code: Buffer) => this.#exited(Number(code.toString())));
    child.on("error", (error) => {
      this.output.add(Buffer.from(`The command could not be started in ${cwd}: ${error.message}`));
      this.#closed = true;
      this.#exited(127);
    });
    child.on("close", (code, signal) => {
      this.#closed = true;
      this.#exited(signal ? 128 + constants.signals[signal] : (code ?? 1));
    });
  }

  /** The standard output of a command that was given `stdin`. */
  get answer(): string {
    return Buffer.concat(this.#answer).toString();
  }

  /** The exit code, once the command itself has ended. */
  get code(): number | undefined {
    return this.#code;
  }

  /** Whether any of its process group is left. */
  get alive(): boolean {
    if (this.pid === undefined || !signalTo(-this.pid, 0)) return false;
    // A dead process takes signals until it is reaped.
    return process.platform !== "linux" || offspring(this.pid).size > 0;
  }

  /** Resolves once the command has ended or settled in the background. On a timeout or an abort it is killed. */
  wait({ signal, timeoutMs, background }: Wait): Promise<JobStatus> {
    return new Promise((resolve) => {
      let quiet: NodeJS.Timeout | undefined;
      let patience: NodeJS.Timeout | undefined;
      const end = (status: JobStatus): void => {
        for (const timer of [limit, quiet, patience]) clearTimeout(timer);
        signal.removeEventListener("abort", abort);
        this.#changed = () => {};
        if (status.kind === "timeout" || status.kind === "aborted") this.kill();
        resolve(status);
      };
      const abort = (): void => end({ kind: "aborted" });
      const settle = (): void =>
        end(this.#code === undefined ? { kind: "running" } : { kind: "exit", code: this.#code });
      const limit = setTimeout(
        () => (background || this.#code !== undefined ? settle() : end({ kind: "timeout" })),
        timeoutMs,
      );
      this.#changed = () => {
        if (this.#closed) return settle();
        if (!background && this.#code === undefined) return;
        patience ??= setTimeout(settle, FIRST_OUTPUT_MS);
        clearTimeout(quiet);
        // Timers run before pending reads, so a busy process must look once more before it calls this silence.
        const heard = this.output.bytes;
        if (heard > 0) quiet = setTimeout(() => setImmediate(() => heard === this.output.bytes && settle()), QUIET_MS);
      };
      signal.addEventListener("abort", abort);
      if (signal.aborted) abort();
      else this.#changed();
    });
  }

  kill(): void {
    if (this.pid === undefined) return;
    for (const pid of [-this.pid, ...offspring(this.pid)]) signalTo(pid, "SIGKILL");
  }

  #exited(code: number): void {
    this.#code ??= code;
    this.#changed();
  }
}

function signalTo(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** The living members of a session and their descendants, some of which may have left the process group. Linux only. */
function offspring(session: number): Set<number> {
  const processes = process.platform === "linux" ? readdirSync("/proc").flatMap(kinOf) : [];
  const found = new Set(processes.filter((kin) => kin.session === session).map((kin) => kin.pid));
  for (const pid of found) for (const kin of processes) if (kin.parent === pid) found.add(kin.pid);
  return found;
}

function kinOf(entry: string): { pid: number; parent: number; session: number }[] {
  const stat = /^\d+$/.test(entry) ? textOf(`/proc/${entry}/stat`) : "";
  const [state, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return stat && state !== "Z" ? [{ pid: Number(entry), parent: Number(parent), session: Number(session) }] : [];
}
