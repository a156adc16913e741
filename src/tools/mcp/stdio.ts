import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import type { Env } from "../../system/env.ts";
import { headline, plainText } from "../../text/text.ts";
import { codeOf } from "../../workspace/files/errors.ts";

const GRACE_MS = 250;
const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
const KEPT_STDERR = 4000;
/** Kills a process group when its own standard input closes, which happens even if Waymark is killed. */
const WATCHDOG = 'read _; kill -s KILL -- "-$1"';

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: Env;
}

/**
 * A server as a child process. The SDK's own transport ends only that child, which is often a launcher such as npx,
 * and takes seconds over it; this one ends the whole process group.
 */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the process is gone, once it is. */
  whyEnded: string | undefined;
  private child: ChildProcessWithoutNullStreams | undefined;
  private ended: Promise<unknown> = Promise.resolve();
  private stderr = "";
  private readonly buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });

  constructor(private readonly launch: Launch) {}

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.launch;
    const child = spawn(command, args, { cwd, env, detached: true });
    if (child.pid !== undefined) this.adopt(child);
    await once(child, "spawn").catch((error: unknown) => {
      throw codeOf(error) === "ENOENT"
        ? new Error(`the program ${command}, or the folder ${cwd}, was not found`)
        : error;
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.child?.stdin.end();
    const timers = [
      setTimeout(() => this.child?.kill("SIGTERM"), GRACE_MS),
      setTimeout(() => this.child?.kill("SIGKILL"), 2 * GRACE_MS),
    ];
    await this.ended;
    timers.forEach(clearTimeout);
  }

  private adopt(child: ChildProcessWithoutNullStreams): void {
    this.child = child;
    const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "waymark-watchdog", String(child.pid)], {
      env: {},
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    });
    // A broken pipe means that the process has exited, and the exit is reported instead.
    for (const pipe of [child.stdin, watchdog.stdin]) pipe.on("error", () => {});
    child.stdout.on("data", (chunk: Buffer) => this.receive(chunk));
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR);
    });
    child.on("exit", () => {
      watchdog.stdin.end();
      // A daemon that left the group may hold the pipes open for good.
      setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), GRACE_MS).unref();
    });
    child.on("close", (code, signal) => {
      this.whyEnded ??= `it ended with ${signal ?? `exit code ${code}`}${this.lastWords()}`;
      this.onclose?.();
    });
    this.ended = Promise.allSettled([once(child, "close"), once(watchdog, "close")]);
  }

  private receive(chunk: Buffer): void {
    try {
      this.buffer.append(chunk);
    } catch {
      this.whyEnded = `it sent a message of more than ${MAX_MESSAGE_BYTES / 1024 ** 2} MB`;
      this.child?.kill("SIGKILL");
    }
    for (let message = this.nextMessage(); message; message = this.nextMessage()) this.onmessage?.(message);
  }

  /** Skips lines that are not messages, since some servers log to their standard output by mistake. */
  private nextMessage(): JSONRPCMessage | null {
    for (;;) {
      try {
        return this.buffer.readMessage();
      } catch {}
    }
  }

  private lastWords(): string {
    const lines = plainText(this.stderr).trim().split("\n");
    const telling = lines.findLast((line) => /^\S*error\b/i.test(line)) ?? lines.at(-1);
    return telling ? ` (${headline(telling, 300)})` : "";
  }
}
