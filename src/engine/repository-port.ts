import type { FileChange, PreparedCommit } from "../session/changes.ts";

export interface HookRun {
  passed: boolean;
  output: string;
}

/** The user's git repository, for `--commit`. Paths are the project's. */
export interface Repository {
  /** Why no commit can be made now, as a sentence that says what to do. It runs nothing that the project names. */
  whyNoCommits(): Promise<string | undefined>;
  /**
   * What a commit could run or obey outside the sandbox, among these files and among the ignored ones that were written
   * since that time. `fingerprint` changes when they do. It runs nothing that the project names.
   */
  changedHookFiles(
    changed: Map<string, string | null>,
    since: number,
  ): Promise<{ files: string[]; fingerprint: string }>;
  /** Makes these changes, and no others, on top of `HEAD`. It touches no branch, no file and not the user's index. */
  draft(changes: FileChange[]): Promise<Draft>;
  /** Moves the branch to the commit. It throws where the branch has moved on, or the index is locked. */
  publish(commit: PreparedCommit): Promise<void>;
  /** Whether the commit was published. If so, the index is brought in line with it. It is safe to repeat. */
  settle(commit: PreparedCommit): Promise<boolean>;
  /** Runs the `post-commit` hook, if there is one. */
  afterCommit(signal: AbortSignal): Promise<HookRun | undefined>;
}

export interface Draft {
  /** Files in which the changes cannot be parted from uncommitted ones. With any, the draft is of no use. */
  entangled: string[];
  /** Files that belong to a submodule or a nested repository. Ignored files are left out without mention. */
  foreign: string[];
  /** `HEAD` has all of it already. */
  empty: boolean;
  /** Whether the repository has a hook that runs before a commit. */
  hasHooks: boolean;
  /** Runs those hooks with the draft as their index, and gives the message as they left it. */
  runHooks(message: string, signal: AbortSignal): Promise<HookRun & { message: string }>;
  /** Writes the commit. What a hook has staged is not in it. */
  prepare(message: string): Promise<PreparedCommit>;
}
