import { spawn } from "node:child_process";
import { join } from "node:path";
import { importModule } from "../../../system/import-module.ts";
import { askGit } from "../../git.ts";
import { inRepository } from "../access/git-folders.ts";
import type { Layout, Location } from "../access/layout.ts";
import { FileError } from "../errors.ts";
import { entryAt } from "../paths.ts";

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
 * Runs ripgrep on a file or folder, with the project's ignore rules, and returns its standard error. Globs are
 * left to the caller, because ripgrep's own would override those rules.
 */
export async function ripgrep(layout: Layout, location: Location, run: RipgrepRun): Promise<string> {
  const { rgPath } = await importModule<typeof import("@vscode/ripgrep")>("@vscode/ripgrep");
  const cwd = location.source === location.target || location.path === "" ? layout.dir : layout.root;
  const { HOME, XDG_CONFIG_HOME } = layout.env;
  const walk = await walkArguments(layout, location, cwd);
  const child = spawn(rgPath, [...walk, ...run.args, "--", `./${location.path}`], {
    cwd,
    env: { HOME, XDG_CONFIG_HOME },
    stdio: ["ignore", "pipe", "pipe"],
    signal: run.signal,
  });
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = child.kill();
  }, TIME_LIMIT_S * 1000);
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(0, MAX_ERROR_LENGTH);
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
  return stderr;
}

async function walkArguments(layout: Layout, location: Location, cwd: string): Promise<string[]> {
  const args = ["--no-config", "--no-messages", "--no-ignore-messages", "--hidden", "--null", "--iglob=!.git"];
  if (layout.statePath) args.push(`--glob=!/${layout.statePath.replace(/[\\*?[\]{}]/g, "\\$&")}`);
  if (!layout.isCopy && (await isPartOfRepository(layout))) return args;
  // With no repository to bound them, ripgrep would obey ignore files above the project too.
  const names = location.path.split("/");
  const own = names.map((_, depth) => join(cwd, ...names.slice(0, depth), ".gitignore"));
  const above = own.filter((file) => entryAt(file)?.isFile()).map((file) => `--ignore-file=${file}`);
  return [...args, "--no-require-git", "--no-ignore-parent", ...above];
}

/** False also where the enclosing repository ignores the project, as a dotfiles repository in the home folder does. */
async function isPartOfRepository(layout: Layout): Promise<boolean> {
  if (entryAt(join(layout.dir, ".git"))) return true;
  return inRepository(layout.dir) && !(await askGit(layout, "check-ignore", "--no-index", ".").catch(() => ""));
}
