import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Exchange, instantModel, type Move } from "./instant-model.ts";

export const COMMAND = resolve(import.meta.dirname, "../dist/waymark.cjs");

export interface Bench {
  project: string;
  env: NodeJS.ProcessEnv;
}

export interface Measured {
  /** Milliseconds from the start of the process to its first request, and to its end. */
  first: number;
  total: number;
  /** Milliseconds from each answer to the next request. */
  gaps: number[];
  exchanges: Exchange[];
  /** The process's own peak, where the system tells it. */
  peakMiB: number;
  /** The process's own user and system time, in milliseconds. */
  cpu: number;
}

/** A git repository with these files, and a home and a state folder of its own. */
export function benchIn(scratch: string, files: Iterable<[path: string, content: string]>): Bench {
  const project = join(scratch, "project");
  const env = { PATH: process.env.PATH, HOME: join(scratch, "home"), WAYMARK_HOME: join(scratch, "state") };
  for (const folder of [project, env.HOME]) fs.mkdirSync(folder);
  for (const [path, content] of files) {
    fs.mkdirSync(dirname(join(project, path)), { recursive: true });
    fs.writeFileSync(join(project, path), content);
  }
  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"];
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "Start", "--allow-empty"],
  ]) {
    execFileSync("git", [...identity, ...args], { cwd: project, env });
  }
  return { project, env };
}

/** Runs the built command against an instant model. It must end with exit code 0. */
export async function runCommand(
  { project, env }: Bench,
  args: string[],
  moveAt: (nth: number, body: string) => Move,
): Promise<Measured> {
  let peakMiB = Number.NaN;
  const model = await instantModel((nth, body) => {
    const move = moveAt(nth, body);
    if (move[0] === "finish") peakMiB = peakOf(child.pid);
    return move;
  });
  const flags = ["--model", "openai-compatible/instant", "--base-url", model.url, "--max-moves", "5000"];
  const [report, reporter] = [join(project, "../cpu.json"), join(project, "../cpu.cjs")];
  const save = `require("node:fs").writeFileSync(${JSON.stringify(report)}, JSON.stringify(process.cpuUsage()))`;
  fs.writeFileSync(reporter, `process.on("exit", () => ${save});`);
  const began = performance.now();
  const child = spawn(process.execPath, ["--require", reporter, COMMAND, ...args, ...flags], {
    cwd: project,
    env,
    stdio: "ignore",
  });
  const [code] = await once(child, "exit");
  const total = performance.now() - began;
  model.close();
  const { exchanges } = model;
  if (code !== 0 || !exchanges[0])
    throw new Error(`waymark ${args[0]} ended with ${code} after ${exchanges.length} requests.`);
  const gaps = exchanges.slice(1).map(({ arrived }, index) => arrived - (exchanges[index]?.answered ?? arrived));
  const { user, system }: NodeJS.CpuUsage = JSON.parse(fs.readFileSync(report, "utf8"));
  return { cpu: (user + system) / 1000, first: exchanges[0].arrived - began, total, gaps, exchanges, peakMiB };
}

export function peakOf(pid: number | undefined): number {
  const status = `/proc/${pid}/status`;
  return fs.existsSync(status)
    ? Number(/VmHWM:\s+(\d+)/.exec(fs.readFileSync(status, "utf8"))?.[1]) / 1024
    : Number.NaN;
}
