import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";

/** Enough to tell whether a process still lives. A pid means something only on its host and in its namespace. */
export interface ProcessId {
  host: string;
  pid: number;
  /** When it started, where the system tells: pids are reused. */
  start?: string;
}

let self: ProcessId | undefined;

export function thisProcess(): ProcessId {
  const namespace = (): string | undefined => orNothing(() => readlinkSync("/proc/self/ns/pid"));
  self ??= { host: `${hostname()} ${namespace() ?? ""}`, pid: process.pid, start: statusOf(process.pid)?.start };
  return self;
}

/** True only where that is certain. */
export function hasDied({ host, pid, start }: ProcessId): boolean {
  if (host !== thisProcess().host) return false;
  if (pid === process.pid && start === thisProcess().start) return false;
  if (!isRunning(pid)) return true;
  const status = statusOf(pid);
  return status !== undefined && status.start !== start;
}

/** True only where that is certain, which takes a system that tells when a process started. */
export function isAlive({ host, pid, start }: ProcessId): boolean {
  return host === thisProcess().host && start !== undefined && isRunning(pid) && statusOf(pid)?.start === start;
}

/** Whether some process has this pid here, and has not exited. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
  return statusOf(pid)?.state !== "Z";
}

function statusOf(pid: number): { state?: string; start?: string } | undefined {
  const line = orNothing(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = line?.slice(line.lastIndexOf(")") + 2).split(" ");
  return fields && { state: fields[0], start: fields[19] };
}

function orNothing(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
