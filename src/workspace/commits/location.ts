import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Env } from "../../system/env.ts";
import { messageOf } from "../../text/errors.ts";
import { inRepository } from "../files/access/git-folders.ts";
import { UserGit } from "../user-git.ts";

/** `git hook run` came with this version. */
const OLDEST_GIT = "2.36";

const UNDER_WAY = {
  MERGE_HEAD: "A merge",
  "rebase-merge": "A rebase",
  "rebase-apply": "A rebase, or git am,",
  CHERRY_PICK_HEAD: "A cherry-pick",
  REVERT_HEAD: "A revert",
};

/** Where a project's repository is. Its paths are absolute, but for `prefix`. */
export interface Location {
  /** It runs at the top of the work tree. */
  git: UserGit;
  /** From there to the project: empty, or ending in a slash. */
  prefix: string;
  gitDir: string;
  hooks: string;
}

export async function locate(project: { root: string; env: Env }): Promise<Location> {
  const questions = ["--show-toplevel", "--show-prefix", "--absolute-git-dir", "--git-path", "hooks"];
  const answers = await new UserGit(project.root, project).text(["rev-parse", ...questions]);
  const [top = "", prefix = "", gitDir = "", hooks = ""] = answers.split("\n");
  return { git: new UserGit(top, project), prefix, gitDir, hooks: resolve(project.root, hooks) };
}

/** See `Repository.whyNoCommits`. */
export async function whyNoCommits(project: { root: string; env: Env }): Promise<string | undefined> {
  if (!inRepository(project.root)) return "The project is not in a git repository: git init makes one.";
  const location = await locate(project).catch(messageOf);
  if (typeof location === "string") return location;
  const { git, gitDir, prefix } = location;
  const [version, author, committer, unmerged, ignored] = await Promise.all([
    git.text(["version"]),
    git.ask(["var", "GIT_AUTHOR_IDENT"]),
    git.ask(["var", "GIT_COMMITTER_IDENT"]),
    git.text(["ls-files", "--unmerged"]),
    prefix && git.ask(["check-ignore", `./${prefix}`]),
  ]);
  if (version.localeCompare(`git version ${OLDEST_GIT}`, "en", { numeric: true }) < 0)
    return `It takes git ${OLDEST_GIT} or later, and this is ${version}.`;
  if (ignored) return `The repository at ${git.folder} ignores the project's folder: git init gives it its own.`;
  if (!author || !committer) return "Git does not know who you are: set user.name and user.email with git config.";
  const [, operation] = Object.entries(UNDER_WAY).find(([file]) => existsSync(join(gitDir, file))) ?? [];
  if (operation) return `${operation} is under way: finish it or abort it.`;
  return unmerged ? "Some files have conflicts that are not resolved: see git status." : undefined;
}
