import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, posix, relative } from "node:path";
import type { Draft, HookRun, Repository } from "../../engine/repository-port.ts";
import type { FileChange, PreparedCommit } from "../../session/changes.ts";
import type { Env } from "../../system/env.ts";
import { refuse } from "../../text/errors.ts";
import { filesSince } from "../proof/build-output.ts";
import type { Shell } from "../shell/index.ts";
import { findProgram, isWithin, quote, statOf, trustedPath } from "../shell/paths.ts";
import type { Snapshots } from "../snapshots/index.ts";
import { entriesOfIndex, writeEntries } from "./entries.ts";
import { hasHook, hookFiles } from "./hook-files.ts";
import { type Location, locate, whyNoCommits } from "./location.ts";
import { select } from "./select.ts";

const BEFORE_COMMIT = ["pre-commit", "prepare-commit-msg", "commit-msg"];

interface Project {
  root: string;
  env: Env;
  shell: Shell;
  snapshots: Snapshots;
}

/**
 * See `Repository` for the contracts. It does what `git commit` does, one part at a time: so the hooks cannot change
 * what is committed, and the commit's id can be stored before the branch moves.
 */
export class GitRepository implements Repository {
  #located: Promise<Location> | undefined;

  constructor(private readonly project: Project) {}

  whyNoCommits(): Promise<string | undefined> {
    return whyNoCommits(this.project);
  }

  async changedHookFiles(
    changed: Map<string, string | null>,
    since: number,
  ): ReturnType<Repository["changedHookFiles"]> {
    const { root, snapshots } = this.project;
    const { git, gitDir, hooks } = await this.#location();
    const used = await hookFiles(git, hooks);
    const found = new Map([...changed].filter(([path]) => used.has(join(root, path))));
    // No snapshot holds ignored files, so their times must tell.
    for (const path of used.any ? await filesSince(root, await snapshots.ignored(), since) : [])
      if (used.hasIgnored(join(root, path))) found.set(path, `${statOf(join(root, path))?.ctimeMs}`);
    // An ignored hook that was removed shows only in the time of its folder, or of the one above where that has gone too.
    const folder = existsSync(hooks) ? hooks : dirname(hooks);
    const { ctimeMs = 0 } = statOf(folder) ?? {};
    if (folder !== root && isWithin(root, folder) && !isWithin(gitDir, folder) && ctimeMs >= since)
      found.set(`${relative(root, folder)}/`, `${ctimeMs}`);
    // A command can make a repository of its own in the project, with any settings.
    if (isWithin(root, gitDir) && (statOf(gitDir)?.birthtimeMs ?? 0) >= since) found.set(relative(root, gitDir), null);
    const files = [...found.keys()].sort();
    const fingerprint = createHash("sha256").update(JSON.stringify(files.map((path) => [path, found.get(path)])));
    return { files, fingerprint: fingerprint.digest("hex") };
  }

  async draft(changes: FileChange[]): Promise<Draft> {
    const { git, prefix, hooks } = await this.#location();
    const parent = await git.ask(["rev-parse", "--verify", "--quiet", "HEAD"]);
    const fromTop = changes.map((change) => ({ ...change, path: prefix + change.path }));
    const { tree, index, entangled, foreign } = await select(git, this.project.snapshots.disk.store, parent, fromTop);
    const inProject = (path: string): string => posix.relative(prefix, path);
    return {
      entangled: entangled.map(inProject),
      foreign: foreign.map(inProject),
      empty: tree.length === 0,
      hasHooks: BEFORE_COMMIT.some((name) => hasHook(hooks, name)),
      runHooks: (message, signal) => this.#withIndex(parent, tree, (file) => this.#runHooks(file, message, signal)),
      prepare: async (message) => {
        const id = await this.#withIndex(parent, tree, (file) => git.text(["write-tree"], { index: file }));
        const signs = (await git.ask(["config", "--type=bool", "commit.gpgSign"])) === "true";
        const args = ["commit-tree", ...(parent ? ["-p", parent] : []), ...(signs ? ["-S"] : []), id];
        return {
          id: await git.text(args, { input: await git.bytes(["stripspace"], { input: message }) }),
          parent,
          index,
        };
      },
    };
  }

  async publish({ id, parent = "" }: PreparedCommit): Promise<void> {
    const { git, gitDir } = await this.#location();
    const lock = join(gitDir, "index.lock");
    if (existsSync(lock)) refuse(`Another git process is at work. If none is, remove ${lock}. Then resume.`);
    const subject = await git.text(["log", "-1", "--no-show-signature", "--format=%s", id]);
    await git.bytes(["update-ref", "-m", `commit: ${subject}`, "HEAD", id, parent]);
  }

  async settle({ id, index }: PreparedCommit): Promise<boolean> {
    const { git } = await this.#location();
    if ((await git.ask(["merge-base", "--is-ancestor", id, "HEAD"])) === undefined) return false;
    const staged = await entriesOfIndex(git);
    await writeEntries(
      git,
      index.filter(({ path, before }) => (staged.get(path) ?? null) === before),
    );
    // This only saves git's next command from reading the files again.
    await git.ask(["update-index", "-q", "--refresh"]);
    return true;
  }

  async afterCommit(signal: AbortSignal): Promise<HookRun | undefined> {
    const { hooks } = await this.#location();
    return hasHook(hooks, "post-commit") ? this.#hooks([["post-commit"]], {}, signal) : undefined;
  }

  #location(): Promise<Location> {
    this.#located ??= locate(this.project);
    return this.#located;
  }

  /** A private index of `parent` with the changes. It lies in git's folder, where no sandboxed command can write. */
  async #withIndex<T>(
    parent: string | undefined,
    changes: FileChange[],
    use: (index: string) => Promise<T>,
  ): Promise<T> {
    const { git, gitDir } = await this.#location();
    // One run at a time has the project, so a fixed name is safe, and what a crash left there is cleared.
    const folder = join(gitDir, `waymark-${createHash("sha256").update(this.project.root).digest("hex").slice(0, 12)}`);
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder);
    const index = join(folder, "index");
    try {
      await git.bytes(["read-tree", parent ?? "--empty"], { index });
      await writeEntries(git, changes, index);
      return await use(index);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async #runHooks(index: string, message: string, signal: AbortSignal): ReturnType<Draft["runHooks"]> {
    const { git } = await this.#location();
    const file = join(index, "../COMMIT_EDITMSG");
    await writeFile(file, message);
    // Until the index knows the files' times, git's plumbing tells a hook that every file has changed.
    await git.ask(["update-index", "-q", "--refresh"], { index });
    const [, name = "", email = ""] = /^(.*) <(.*)>/.exec(await git.text(["var", "GIT_AUTHOR_IDENT"])) ?? [];
    const env = { GIT_INDEX_FILE: index, GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email };
    const calls = [["pre-commit"], ["prepare-commit-msg", "--", file, "message"], ["commit-msg", "--", file]];
    const result = await this.#hooks(calls, env, signal);
    return { ...result, message: await readFile(file, "utf8") };
  }

  /** Runs them in turn until one fails, as a command that was let out: with the user's own `PATH`, and ended with the run. */
  #hooks(calls: string[][], variables: Record<string, string>, signal: AbortSignal): Promise<HookRun> {
    const { root, env, shell } = this.project;
    const git = findProgram("git", trustedPath(env, root)) ?? "git";
    const exported = Object.entries({ ...variables, GIT_EDITOR: ":" }).map(
      ([name, value]) => `${name}=${quote(value)}`,
    );
    const commands = calls.map((call) => [git, "hook", "run", "--ignore-missing", ...call].map(quote).join(" "));
    return shell.check([`export ${exported.join(" ")}`, ...commands].join(" && "), { outside: true, signal });
  }
}
