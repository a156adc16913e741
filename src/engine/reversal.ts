import { compose, type FileChange, invert } from "../session/changes.ts";
import type { SessionState, UndoneWork, Work } from "../session/state.ts";
import type { Conflict, Workspace } from "./ports.ts";

/** One way to state what should happen to a file. It is empty where this way has nothing to say. */
type Way = (path: string) => FileChange[] | Promise<FileChange[]>;

/**
 * What an undo, or the redo of undone work, has to write in the tree as it is now. Each file takes the first way that
 * merges. A redo reverses what the undo wrote, since the step's own changes may no longer fit between later lines.
 */
export async function reversalOf(
  workspace: Workspace,
  state: SessionState,
  work: Work | UndoneWork,
): Promise<{ changes: FileChange[]; conflicts: Conflict[] }> {
  const redo = "undoneAt" in work;
  const own = redo ? compose(work.changes) : invert(compose(work.changes));
  const written = redo && work.written ? invert(work.written) : undefined;
  const replayed: Way = (path) => replay(workspace, state, work, path);
  const [begun, direct, asMade] = [byPath(work.writing), byPath(redo ? written : own), byPath(redo ? own : [])];
  // Where other undos have moved the lines around it, a direct change could merge cleanly in the wrong place.
  const shifted = shiftedPaths(state, work);
  const waysFor = (path: string): Way[] => [
    begun,
    ...(shifted.has(path) ? [replayed, direct] : [direct, replayed]),
    asMade,
  ];
  const untried = new Map((written ?? own).map(({ path }) => [path, waysFor(path)]));
  const wanted = new Map<string, FileChange[]>();

  async function takeNextWay(path: string): Promise<boolean> {
    const left = untried.get(path) ?? [];
    for (let way = left.shift(); way; way = left.shift()) {
      const changes = await way(path);
      if (changes.length === 0) continue;
      wanted.set(path, changes);
      return true;
    }
    return false;
  }

  for (const path of untried.keys()) await takeNextWay(path);
  const firstConflicts = new Map<string, Conflict>();
  for (;;) {
    const { changes, conflicts } = await workspace.rebase([...wanted.values()].flat());
    let another = false;
    for (const conflict of conflicts) {
      if (!firstConflicts.has(conflict.path)) firstConflicts.set(conflict.path, conflict);
      if (await takeNextWay(conflict.path)) another = true;
    }
    if (!another) return { changes, conflicts: conflicts.flatMap(({ path }) => firstConflicts.get(path) ?? []) };
  }
}

/** The paths that other undos and redos have left changed since this work was done or undone. */
function shiftedPaths(state: SessionState, work: Work | UndoneWork): Set<string> {
  const [since, redone = []] = "undoneAt" in work ? [work.undoneAt, work.redoneAround] : [work.changedAt];
  const undone = state.undone.filter(({ undoneAt }) => undoneAt > since).flatMap(({ changes }) => changes);
  return new Set([...redone, ...undone.map(({ path }) => path)]);
}

function byPath(changes: FileChange[] = []): Way {
  const histories = new Map<string, FileChange[]>();
  for (const change of changes) histories.set(change.path, [...(histories.get(change.path) ?? []), change]);
  return (path) => histories.get(path) ?? [];
}

/**
 * The change as the log alone gives it: the file as the latest work left it, less all that is undone now, and less all
 * that will be undone afterwards. It serves for undos and redos in any order, and for undos that did not store what
 * they wrote.
 */
async function replay(workspace: Workspace, state: SessionState, work: Work, path: string): Promise<FileChange[]> {
  const changesIn = ({ changes }: Work): FileChange[] => changes.filter((change) => change.path === path);
  const latestFirst = [...state.work.values(), ...state.undone]
    .filter((other) => !other.inCopy && changesIn(other).length > 0)
    .sort((a, b) => b.changedAt - a.changedAt);
  const [latest] = latestFirst;
  const last = latest && changesIn(latest).at(-1);
  if (!last) return [];
  // What was undone before the latest work began is not in its version.
  const undone = new Set<Work>(state.undone.filter(({ undoneAt }) => undoneAt > latest.changedAt));
  const without = (gone: (other: Work) => boolean): Promise<string | null | undefined> =>
    workspace.replay(
      last.after,
      latestFirst.filter(gone).flatMap((other) => invert(compose(changesIn(other)))),
    );
  const before = await without((other) => undone.has(other));
  const after = await without((other) => (other === work ? !("undoneAt" in work) : undone.has(other)));
  return before === undefined || after === undefined || before === after ? [] : [{ path, before, after }];
}
