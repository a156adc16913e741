import { spawn } from "node:child_process";
import { FileError } from "./errors.ts";
import { inRepository } from "./git-folders.ts";
import type { Layout, Location } from "./layout.ts";

const TIME_LIMIT_S = 60;
const MAX_ERROR_LENGTH = 2000;

export interface RipgrepRun {
  args: string[];
  /** What ends each record of the output. */
  separator: string;
  /** Takes a record that starts with a project path. Returning `false` ends the run. */
  take(record: string): boolean;
  signal?: AbortSignal;
}

/**
 * Runs ripgrep on a file or folder, with the project's ignore rules, and returns what it complained of. Globs are
 * left to the caller, because ripgrep's own would override those rules.
 */
export async function ripgrep(layout: Layout, place: Location, run: RipgrepRun): Promise<string> {
  const { rgPath } = await import("@vscode/ripgrep");
  const cwd = place.source === place.target || place.path === "" ? layout.dir : layout.root;
  const { HOME, XDG_CONFIG_HOME } = layout.env;
  const child = spawn(rgPath, [...walkArguments(layout, place, cwd), ...run.args, "--", `./${place.path}`], {
    cwd,
    env: { HOME, XDG_CONFIG_HOME },
    stdio: ["ignore", "pipe", "pipe"],
    signal: run.signal,
  });
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = child.kill();
  }, TIME_LIMIT_S * 1000);
  let complaints = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaints = (complaints + text).slice(0, MAX_ERROR_LENGTH);
  });
  let partial = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    const records = (partial + text).split(run.separator);
    partial = records.pop() ?? "";
    if (child.killed || records.every((record) => !record.startsWith("./") || run.take(record.slice(2)))) return;
    child.kill();
  });
  await new Promise((resolve, reject) => child.on("close", resolve).on("error", reject)).finally(() =>
    clearTimeout(timer),
  );
  if (timedOut) throw new FileError(`That took more than ${TIME_LIMIT_S} seconds. Name a smaller folder.`);
  return complaints;
}

function walkArguments(layout: Layout, place: Location, cwd: string): string[] {
  const args = ["--no-config", "--no-messages", "--no-ignore-messages", "--hidden", "--null", "--iglob=!.git"];
  if (layout.hidden) args.push(`--glob=!/${layout.hidden.replace(/[\\*?[\]{}]/g, "\\$&")}`);
  if (!(layout.isCopy && cwd === layout.dir) && inRepository(cwd)) return args;
  // With no repository to bound them, ignore files above the project would count too.
  return [...args, "--no-require-git", ...(place.path === "" ? ["--no-ignore-parent"] : [])];
}
