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
const PATHS_AT_A_TIME = 500;
export const MAX_FILE_BYTES = 100 * 1024 * 1024;

export interface RipgrepRun {
  args: string[];
  /** What ends each record of the output. */
  separator: string;
  /** Takes a project path, and the bytes that follow it in its record. Returning `false` ends the run. */
  take(path: string, rest: Buffer): boolean;
  signal?: AbortSignal;
}

/**
 * Runs ripgrep on a file or folder, with the project's ignore rules, and returns its standard error. Files that git
 * tracks in spite of those rules come last. Globs are left to the caller, because ripgrep's own would override the rules.
 */
export async function ripgrep(layout: Layout, location: Location, run: RipgrepRun): Promise<string> {
  const cwd = location.source === location.target || location.path === "" ? layout.dir : layout.root;
  const walk = await walkArguments(layout, location, cwd);
  const tracked = trackedThoughIgnored(layout, location);
  const signal = AbortSignal.any([AbortSignal.timeout(TIME_LIMIT_S * 1000), ...(run.signal ? [run.signal] : [])]);
  const walked = new Set<string>();
  let wanted = true;
  const take: RipgrepRun["take"] = (path, rest) => {
    walked.add(path);
    wanted = run.take(path, rest);
    return wanted;
  };
  const on = (paths: string[]): Promise<string> =>
    spawnRipgrep(layout, cwd, {
      ...run,
      take,
      signal,
      args: [...walk, ...run.args, "--", ...paths.map((path) => `./${path}`)],
    });
  try {
    const stderr = await on([location.path]);
    const missed = stderr ? [] : (await tracked).filter((path) => !walked.has(path) && isPlainFile(layout, path, cwd));
    while (wanted && missed.length > 0) await on(missed.splice(0, PATHS_AT_A_TIME));
    return stderr;
  } catch (error) {
    if (!signal.aborted || run.signal?.aborted) throw error;
    throw new FileError(`That took more than ${TIME_LIMIT_S} seconds. Name a smaller folder.`);
  }
}

async function spawnRipgrep(
  { env }: Layout,
  cwd: string,
  { args, separator, take, signal }: RipgrepRun,
): Promise<string> {
  const { rgPath } = await importModule<typeof import("@vscode/ripgrep")>("@vscode/ripgrep");
  const { HOME, XDG_CONFIG_HOME } = env;
  const child = spawn(rgPath, args, { cwd, env: { HOME, XDG_CONFIG_HOME }, stdio: ["ignore", "pipe", "pipe"], signal });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(0, MAX_ERROR_LENGTH);
  });
  const goesOn = (record: string): boolean => {
    const bytes = Buffer.from(record, "latin1");
    const end = bytes.includes(0) ? bytes.indexOf(0) : bytes.length;
    return !record.startsWith("./") || take(bytes.toString("utf8", 2, end), bytes.subarray(end + 1));
  };
  let partial = "";
  // Latin-1 keeps one character for each byte, and ripgrep counts columns in bytes.
  child.stdout.setEncoding("latin1").on("data", (text: string) => {
    const records = text.split(separator);
    records[0] = partial + records[0];
    partial = records.pop() ?? "";
    if (!child.killed && !records.every(goesOn)) child.kill();
  });
  await new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
  return stderr;
}

async function trackedThoughIgnored(layout: Layout, { path, source }: Location): Promise<string[]> {
  if (!entryAt(source)?.isDirectory() || !inRepository(layout.root)) return [];
  const listed = await askGit(layout, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard").catch(() => "");
  return [...new Set(listed.split("\0"))].filter((name) => name !== "" && (path === "" || name.startsWith(`${path}/`)));
}

/** ripgrep follows a link that it is given by name, and takes a file of any size, so the walk's rules are applied here. */
function isPlainFile(layout: Layout, path: string, cwd: string): boolean {
  try {
    const location = layout.locate(path);
    const entry = entryAt(join(cwd, path));
    return (
      location.path === path &&
      !layout.belongsToGit(location) &&
      entry?.isFile() === true &&
      entry.size <= MAX_FILE_BYTES
    );
  } catch {
    return false;
  }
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
