import fs from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { refuse } from "../../../text/errors.ts";
import { hasCode } from "../errors.ts";
import { isProjectPath, splitNames } from "../names.ts";
import type { Git } from "../store/git.ts";

/** Dependencies and caches, ignored even in a project that has no rules. Its own rules can take them back in. */
const DEPENDENCIES = ["node_modules/", ".venv/", "/venv/", "site-packages/", "__pycache__/", ".DS_Store"];

/** What decides, besides the project's own `.gitignore` files, which files the tree's snapshots cover. */
export interface IgnoreRules {
  /** The text of an ignore file at the project's root, which the project's own files override. */
  ignore: string;
  /** Files that the user's repository tracks although a rule ignores them. */
  tracked: string[];
  /** Waymark's state, where that lies inside the project. */
  state: string[];
}

export async function readIgnoreRules(git: Git, root: string, state: string): Promise<IgnoreRules> {
  const patterns = [...DEPENDENCIES, ...virtualEnvironments(root).map(exactPattern)];
  const top = await repositoryOf(git, root);
  if (!top) return { ignore: patterns.join("\n"), tracked: [], state: stateInside(root, state) };
  const alsoIgnored = patterns.map((pattern) => `--exclude=${pattern}`);
  const [tracked, inherited] = await Promise.all([
    git.ask(root, ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard", ...alsoIgnored], unreadable),
    inheritedPatterns(top, root),
  ]);
  const ignore = [...patterns, ...inherited].join("\n");
  return { ignore, tracked: splitNames(tracked), state: stateInside(root, state) };
}

/** Without the list of tracked files, a change to one that a rule ignores would go unseen. A stray `.git` tracks none. */
function unreadable({ message }: Error): void {
  if (/not a git repository|invalid gitfile|work tree/.test(message)) return;
  refuse(`${message}\nThe project's repository cannot be read. Mend it until \`git status\` works, then resume.`);
}

export function alsoIgnoring(rules: IgnoreRules, paths: string[]): IgnoreRules {
  return { ...rules, ignore: [rules.ignore, ...paths.map(exactPattern)].join("\n") };
}

export function isIgnoreFile(path: string): boolean {
  return path === ".gitignore" || path.endsWith("/.gitignore");
}

/** A pattern that matches this path of the project and nothing else. */
export function exactPattern(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?")}`;
}

function virtualEnvironments(root: string): string[] {
  const folders = fs.readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map(({ name }) => name).filter((name) => fs.existsSync(join(root, name, "pyvenv.cfg")));
}

function stateInside(root: string, state: string): string[] {
  const path = relative(root, fs.existsSync(state) ? fs.realpathSync(state) : state);
  if (path === "") return ["snapshots", "copies"];
  return isProjectPath(path) ? [path] : [];
}

/**
 * The top of the repository that the project is part of. A repository that ignores the whole project does not count.
 */
async function repositoryOf(git: Git, root: string): Promise<string | undefined> {
  let top = root;
  while (!fs.existsSync(join(top, ".git"))) {
    if (top === dirname(top)) return undefined;
    top = dirname(top);
  }
  if (top === root) return top;
  const ignored = await git.ask(top, ["check-ignore", `./${relative(top, root)}`]);
  return ignored.length > 0 ? undefined : top;
}

/** The repository's `info/exclude` and the ignore files above the project, reworded to stand at the project's root. */
async function inheritedPatterns(top: string, root: string): Promise<string[]> {
  const excluded = linesOf(join(commonGitFolder(top), "info", "exclude"));
  if (top === root) return excluded;
  const { default: picomatch } = await import("picomatch");
  const matches = (name: string, glob: string): boolean =>
    glob !== "" && picomatch.isMatch(name, glob, { dot: true, nobrace: true, noextglob: true, nonegate: true });
  let patterns = excluded;
  let folder = top;
  for (const name of relative(top, root).split("/")) {
    const here = [...patterns, ...linesOf(join(folder, ".gitignore"))];
    patterns = here.flatMap((pattern) => descend(pattern, (glob) => matches(name, glob)));
    folder = join(folder, name);
  }
  return patterns;
}

/** What a pattern means one folder further down. `isFolder` tells whether a glob matches that folder's name. */
function descend(pattern: string, isFolder: (glob: string) => boolean): string[] {
  const not = pattern.startsWith("!") ? "!" : "";
  const body = pattern.slice(not.length);
  if (!body.trimEnd().slice(0, -1).includes("/")) return [pattern];
  const [first = "", ...rest] = body.replace(/^\//, "").split("/");
  const remainder = rest.join("/").trim() === "" ? [] : [`${not}/${rest.join("/")}`];
  if (first === "**") return [pattern, ...remainder.flatMap((shorter) => descend(shorter, isFolder))];
  return isFolder(first) ? remainder : [];
}

/**
 * In a worktree or a submodule `.git` is a file that names a git folder, and a worktree's folder names the shared one.
 */
function commonGitFolder(top: string): string {
  const [pointer = "gitdir: .git"] = linesOf(join(top, ".git"));
  const own = resolve(top, pointer.replace(/^gitdir: /, ""));
  return resolve(own, linesOf(join(own, "commondir"))[0] ?? ".");
}

function linesOf(file: string): string[] {
  try {
    const lines = fs
      .readFileSync(file, "utf8")
      .replace(/^\ufeff/, "")
      .split(/\r?\n/);
    return lines.filter((line) => line !== "" && !line.startsWith("#"));
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EISDIR", "EACCES")) return [];
    throw error;
  }
}
