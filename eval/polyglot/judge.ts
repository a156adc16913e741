import fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import type { CheckRun } from "../../src/engine/ports.ts";
import { WaymarkError } from "../../src/text/errors.ts";
import { openShell } from "../../src/workspace/shell/index.ts";
import { describeRun, succeeded } from "../../src/workspace/shell/run.ts";
import { copySolution, type Exercise, type Solution, textOf } from "./exercises.ts";
import { runnerOf } from "./languages.ts";

/** As in Aider's harness. */
const TIMEOUT_MS = 180_000;
const PACKAGES = resolve(import.meta.dirname, "../../node_modules");
/** They hold the answer, and a model's code could print them. */
const WITHHELD = [".meta", ".approaches", ".articles", ".docs"];

/** Runs an exercise's tests on a solution, in the sandbox and on a fresh copy. It rejects where it was aborted. */
export async function judge(exercise: Exercise, solution: Solution, signal: AbortSignal): Promise<CheckRun> {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "waymark-judge-")));
  // CMake takes the exercise's name from its folder.
  const root = join(scratch, basename(exercise.folder));
  const { command, enable } = runnerOf(exercise.language);
  // The sandbox shows the folders on PATH wherever they are, and Vitest needs the packages beside it.
  const PATH = [join(PACKAGES, ".bin"), process.env.PATH, PACKAGES].join(delimiter);
  fs.cpSync(exercise.folder, root, { recursive: true, filter: (path) => !WITHHELD.includes(basename(path)) });
  const shell = openShell({ root, state: join(scratch, "state"), env: { ...process.env, PATH, NO_COLOR: "1" } });
  try {
    const missing = await shell.whyNoSandbox();
    if (missing) throw new WaymarkError("invalid", `A model's code runs only in the sandbox. ${missing}`);
    copySolution(solution, root);
    if (enable) for (const test of exercise.tests) fs.writeFileSync(join(root, test), enable(textOf(join(root, test))));
    const run = await shell.run(command, { where: "agent", timeoutMs: TIMEOUT_MS, signal });
    signal.throwIfAborted();
    const passed = run.status.kind === "exit" && succeeded(run);
    return { passed, output: describeRun(run, TIMEOUT_MS).replaceAll(`${root}/`, "") };
  } finally {
    await shell.close();
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
