import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";

/** Runs the command once for each line of input. What it lists ends in NUL and is never empty, so two NULs end an answer. */
const LOOP = `while read -r _; do cd "$0" && "$@" </dev/null 2>/dev/null; printf '\\0\\0%03d' $?; done`;
const ENDING = Buffer.from("\0\x00000");

export interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/**
 * A shell that runs one listing again and again. Starting a process from Node is slow, since it copies Node's whole
 * address space; starting one from a shell is not. It ends when Waymark does.
 */
export class Repeater {
  private readonly child: ChildProcessWithoutNullStreams;
  private output: Buffer[] = [];
  private tail = Buffer.alloc(0);
  private settle: ((output: Buffer | undefined) => void) | undefined;
  private ended = false;

  constructor(argv: string[], options: ProcessOptions) {
    this.child = spawn("/bin/sh", ["-c", LOOP, options.cwd, ...argv], { ...options, detached: true });
    this.child.stdin.on("error", () => {});
    this.child.stdout.on("data", (chunk: Buffer) => this.take(chunk));
    for (const event of ["error", "exit"]) this.child.on(event, () => this.close());
    this.holdProcess(false);
  }

  /** The listing; `undefined` where it failed or another is under way, so that the caller runs it alone. */
  run(): Promise<Buffer | undefined> {
    if (this.ended || this.settle) return Promise.resolve(undefined);
    this.holdProcess(true);
    this.child.stdin.write("\n");
    return new Promise((resolve) => {
      this.settle = resolve;
    });
  }

  close(): void {
    this.ended = true;
    this.child.stdin.end();
    this.answer(undefined);
  }

  private take(chunk: Buffer): void {
    this.output.push(chunk);
    this.tail = Buffer.concat([this.tail, chunk.subarray(-ENDING.length)]).subarray(-ENDING.length);
    if (this.tail.length < ENDING.length || this.tail[0] !== 0 || this.tail[1] !== 0 || this.tail[2] === 0) return;
    this.answer(this.tail.equals(ENDING) ? Buffer.concat(this.output).subarray(0, -ENDING.length) : undefined);
  }

  private answer(output: Buffer | undefined): void {
    this.settle?.(output);
    Object.assign(this, { output: [], tail: Buffer.alloc(0), settle: undefined });
    this.holdProcess(false);
  }

  private holdProcess(hold: boolean): void {
    for (const handle of [this.child, ...(this.child.stdio.slice(0, 3) as Socket[])]) handle[hold ? "ref" : "unref"]();
  }
}
