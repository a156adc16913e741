import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Env } from "../system/env.ts";
import { WaymarkError } from "../text/errors.ts";
import { locate } from "../workspace/commits/location.ts";
import { inRepository } from "../workspace/files/access/git-folders.ts";
import { askGit, comparisonWith } from "../workspace/git.ts";
import { fieldsOf, type UserGit } from "../workspace/user-git.ts";

/** A git worktree for one task: `REPOSITORY.worktrees/NAME`, on the branch `waymark/NAME`. */
export class Worktree {
  readonly branch: string;
  readonly folder: string;
  /** The project's place in it. */
  readonly project: string;

  private constructor(
    readonly name: string,
    private readonly git: UserGit,
    private readonly env: Env,
    mainCheckout: string,
    prefix: string,
  ) {
    this.branch = `waymark/${name}`;
    this.folder = `${mainCheckout}.worktrees/${name}`;
    this.project = resolve(this.folder, prefix);
  }

  /** It need not exist yet. `root` is the project in the user's checkout. */
  static async named(name: string, root: string, env: Env): Promise<Worktree> {
    if (!inRepository(root))
      throw new WaymarkError("invalid", "--worktree needs a git repository: git init makes one.");
    const { git, prefix } = await locate({ root, env });
    const [main = ""] = fieldsOf(await git.text(["worktree", "list", "--porcelain", "-z"]));
    return new Worktree(name, git, env, main.slice("worktree ".length), prefix);
  }

  /** The top of the checkout that it was asked for from. */
  get checkout(): string {
    return this.git.folder;
  }

  get exists(): boolean {
    return existsSync(join(this.folder, ".git"));
  }

  /** Makes it from `HEAD`, or from its branch if that was left behind. What it returns takes it away again, if unused. */
  async create(): Promise<() => Promise<void>> {
    const { git, folder, branch } = this;
    if ((await git.ask(["rev-parse", "--verify", "--quiet", "HEAD"])) === undefined)
      throw new WaymarkError("invalid", "--worktree starts from the latest commit, and this branch has none yet.");
    const isNew = (await git.ask(["show-ref", "--verify", `refs/heads/${branch}`])) === undefined;
    // Git still lists a worktree whose folder was deleted by hand, and would refuse to make it again.
    if (!existsSync(folder)) await git.ask(["worktree", "remove", folder]);
    await git.bytes(["worktree", "add", "--quiet", ...(isNew ? ["-b", branch, folder, "HEAD"] : [folder, branch])]);
    // Without --force, git refuses both where any work would be lost.
    return async () => {
      await git.ask(["worktree", "remove", folder]);
      if (isNew) await git.ask(["branch", "--delete", branch]);
    };
  }

  /** What the user's checkout has and a new worktree lacks, as paths from its top. */
  async leftBehind(): Promise<{ uncommitted: string[]; ignored: string[] }> {
    const options = ["--no-renames", "--untracked-files=normal", "--ignored=matching"];
    const entries = fieldsOf(await this.git.text(["--no-optional-locks", "status", "--porcelain", "-z", ...options]));
    const paths = (ignored: boolean): string[] =>
      entries.filter((entry) => entry.startsWith("!!") === ignored).map((entry) => entry.slice(3));
    return { uncommitted: paths(false), ignored: paths(true) };
  }

  /** Whether it has work that a merge would miss, and work that a merge would bring. */
  async progress(): Promise<{ uncommitted: boolean; unmerged: boolean }> {
    const own = { root: this.folder, env: this.env };
    // Not `git status`, which would run filters that the session may have changed.
    const changed = await askGit(own, ...(await comparisonWith(own, "HEAD")), "--patch");
    const added = await askGit(own, "ls-files", "--others", "--exclude-standard");
    return {
      uncommitted: changed !== "" || added !== "",
      unmerged: (await this.git.ask(["merge-base", "--is-ancestor", this.branch, "HEAD"])) === undefined,
    };
  }
}
