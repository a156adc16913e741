import type { ChangedFile } from "./events.ts";

/** One file going from one version to another. A version is opaque to all but the workspace; `null` is no file. */
export interface FileChange {
  /** Relative to the project, with forward slashes. */
  path: string;
  before: string | null;
  after: string | null;
}

/** Joins each file's consecutive changes. They stay apart where somebody else changed the file in between. */
export function compose(changes: FileChange[]): FileChange[] {
  const joined: FileChange[] = [];
  const latest = new Map<string, FileChange>();
  for (const change of changes) {
    const last = latest.get(change.path);
    if (last?.after === change.before) {
      last.after = change.after;
      continue;
    }
    const copy = { ...change };
    latest.set(change.path, copy);
    joined.push(copy);
  }
  return joined.filter((change) => change.before !== change.after);
}

export function invert(changes: FileChange[]): FileChange[] {
  return changes.map(({ path, before, after }) => ({ path, before: after, after: before })).reverse();
}

export function changedFiles(changes: FileChange[]): ChangedFile[] {
  const ends = new Map<string, FileChange>();
  for (const change of compose(changes))
    ends.set(change.path, { ...(ends.get(change.path) ?? change), after: change.after });
  return [...ends.values()]
    .filter(({ before, after }) => before !== after)
    .map(({ path, before, after }) => ({
      path,
      change: before === null ? "added" : after === null ? "deleted" : "modified",
    }));
}

/** Changes as `git apply` takes them. */
export interface Patch {
  bytes: Uint8Array;
  /** Changed files that it leaves out, because their content is not kept. */
  missing: string[];
}

/** A commit that exists, and that no branch has yet. */
export interface PreparedCommit {
  id: string;
  /** Absent on a branch that has no commit. */
  parent?: string;
  /** The changes that bring the user's index in line with it. Here a version is git's mode and id. */
  index: FileChange[];
}

/** A commit that is about to be put on the branch. `covers` counts, by work, the changes that it holds. */
export interface CommitIntent extends PreparedCommit {
  covers: Record<string, number>;
}
