import { execFile } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { openSnapshots } from "../src/workspace/snapshots/index.ts";
import { inScratch, median, type Row, timed } from "./measure.ts";

const ROUNDS = 15;
const FILES_PER_FOLDER = 25;
const env = { PATH: process.env.PATH };

/** What snapshots cost on 2,000 and on 50,000 committed files, beside `git status`. Repeated measures are medians. */
export async function benchSnapshots(): Promise<Row[]> {
  const small = await inScratch((scratch) => measure(scratch, 2000));
  return [...small, ...(await inScratch((scratch) => measure(scratch, 50_000)))];
}

async function measure(scratch: string, size: number): Promise<Row[]> {
  const root = join(scratch, "project");
  await createRepository(root, size);
  const snapshots = openSnapshots({ root, state: join(scratch, "state"), env });
  try {
    const first = await timed(() => snapshots.mark("tree"));
    const times: Record<"status" | "idle" | "step", number[]> = { status: [], idle: [], step: [] };
    for (let round = 0; round < ROUNDS; round++) {
      let mark = "";
      times.idle.push(await timed(async () => (mark = await snapshots.mark("tree"))));
      for (const file of [0, 1, 2]) fs.appendFileSync(join(root, pathOf(round * 100 + file)), "// edited\n");
      times.step.push(await timed(() => snapshots.changesSince(mark)));
      times.status.push(await timed(() => git(root, "status", "--porcelain")));
    }
    const copy = await timed(() => snapshots.copy());
    const row = (name: string, value: number, unit = "ms"): Row => ({
      measure: `${name}, ${size.toLocaleString("en-US")} files`,
      value,
      unit,
    });
    return [
      row("first snapshot", first),
      row("snapshot with nothing new", median(times.idle)),
      row("snapshot after three edits", median(times.step)),
      row("git status", median(times.status)),
      row("snapshot after three edits ÷ git status", median(times.step) / median(times.status), "×"),
      row("copy for a parallel step", copy),
    ];
  } finally {
    await snapshots.close();
  }
}

async function createRepository(root: string, size: number): Promise<void> {
  for (let file = 0; file < size; file++) {
    const path = join(root, pathOf(file));
    if (file % FILES_PER_FOLDER === 0) fs.mkdirSync(join(path, ".."), { recursive: true });
    fs.writeFileSync(path, `export const value${file} = ${file};\n`.repeat(20));
  }
  // git distrusts files that are as young as its index, which would slow `git status` unfairly.
  await sleep(1100);
  await git(root, "init", "-q");
  await git(root, "-c", "core.bigFileThreshold=1", "add", "-A");
  await git(root, "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "-qm", "Start");
}

function pathOf(file: number): string {
  const folder = Math.floor(file / FILES_PER_FOLDER);
  return `packages/p${Math.floor(folder / 40)}/src/m${folder}/file${file}.ts`;
}

function git(cwd: string, ...args: string[]): Promise<unknown> {
  return promisify(execFile)("git", args, { cwd, env });
}
