import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "../../system/env.ts";
import { outsideEnvironment } from "./environment.ts";
import { Output } from "./output.ts";

/** Time to clean up, such as git's removing its lock, before a stopped command is killed. */
const GRACE_MS = 1000;
/** A process that has left the group may hold the output open. */
const LAST_OUTPUT_MS = 200;

export interface UserCommand {
  command: string;
  root: string;
  env: Env;
  signal?: AbortSignal;
  /** Gets the output so far, whenever there is more. */
  onOutput?(soFar: () => string): void;
}

/**
 * Runs what the user typed, in their shell and with no sandbox. What it leaves running is ended, since that could
 * write while a step's command runs, and so pass for the step.
 */
export async function runUserCommand({
  command,
  root,
  env,
  signal,
  onOutput,
}: UserCommand): Promise<{ code: number; output: string }> {
  signal?.throwIfAborted();
  // With no terminal of its own, a prompt for a password fails, where it would otherwise draw over the screen.
  const child = spawn(env.SHELL || "/bin/sh", ["-c", command], {
    cwd: root,
    env: outsideEnvironment(env),
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const output = new Output();
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk: Buffer) => {
      output.add(chunk);
      onOutput?.(() => output.text());
    });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const end = (how: NodeJS.Signals): void => {
    try {
      if (child.pid) process.kill(-child.pid, how);
    } catch {
      // The whole group has ended already.
    }
  };
  let killing: NodeJS.Timeout | undefined;
  const stop = (): void => {
    end("SIGTERM");
    killing = setTimeout(end, GRACE_MS, "SIGKILL");
  };
  signal?.addEventListener("abort", stop);
  try {
    const [code, by] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    // Only the shell has ended: a stopped command's other processes may still be cleaning up.
    if (signal?.aborted) await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
    end("SIGKILL");
    await Promise.race([closed, sleep(LAST_OUTPUT_MS)]);
    return { code: code ?? 128 + constants.signals[by], output: output.text() };
  } finally {
    clearTimeout(killing);
    signal?.removeEventListener("abort", stop);
    child.stdout.destroy();
    child.stderr.destroy();
  }
}
