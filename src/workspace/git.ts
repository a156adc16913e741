/**
 * How Waymark runs git for itself, outside the sandbox. A sandboxed command can create a repository with settings of
 * its choosing, or put a `git` in `node_modules/.bin`, so nothing that the project names may start.
 */
import { execFile } from "node:child_process";
import { delimiter } from "node:path";
import type { Env } from "../system/env.ts";
import { codeOf } from "./files/errors.ts";
import { trustedPath } from "./shell/paths.ts";

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const TIME_LIMIT_MS = 30_000;

/** Git leaves the index alone, and fetches no missing object, for which it would start the configured transport. */
export const GIT_STAYS_LOCAL = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

interface Project {
  root: string;
  env: Env;
}

/** The `PATH` on which to look for git. */
export function gitPath({ root, env }: Project): string {
  return trustedPath(env, root).join(delimiter);
}

/** Asks the user's repository something that compares no file's content. Very long output is cut. */
export function askGit(project: Project, ...args: string[]): Promise<string> {
  return runGit(project, args, "");
}

/** Those of the project paths that an ignore rule matches. They need not exist. None where there is no repository. */
export async function ignoredByGit(project: Project, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const input = paths.map((path) => `./${path}\0`).join("");
  const output = await runGit(project, ["check-ignore", "--no-index", "--stdin", "-z"], input).catch(() => "");
  return new Set(output.split("\0").map((path) => path.slice(2)));
}

function runGit(project: Project, args: string[], input: string): Promise<string> {
  const { HOME, XDG_CONFIG_HOME } = project.env;
  const options = {
    cwd: project.root,
    env: { PATH: gitPath(project), HOME, XDG_CONFIG_HOME, ...GIT_STAYS_LOCAL },
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: TIME_LIMIT_MS,
  };
  return new Promise((resolve, reject) => {
    execFile("git", ["-c", "core.fsmonitor=", "-c", "core.quotePath=false", ...args], options, (error, out, errors) => {
      if (!error || codeOf(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") resolve(out);
      else reject(new Error(`git failed: ${(errors || error.message).split("\n", 1)[0]}`));
    })
      .stdin?.on("error", () => {})
      .end(input);
  });
}

/**
 * The arguments for `askGit` that compare the work tree with a commit, with no filter or diff driver. Submodules have
 * settings of their own, and are not entered. It is plumbing, since `git diff` may rewrite the index.
 */
export async function comparisonWith(project: Project, commit: string): Promise<string[]> {
  const names = (await askGit(project, "config", "--list", "--name-only", "-z")).split("\0");
  const filters = names.filter((name) => name.startsWith("filter."));
  if (filters.some((name) => /[^ -~]|=/.test(name))) throw new Error("git has a filter that cannot be turned off.");
  return [
    ...filters.flatMap((name) => ["-c", `${name}=`]),
    ...["diff-index", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", commit],
  ];
}
