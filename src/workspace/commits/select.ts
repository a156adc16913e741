import { existsSync } from "node:fs";
import { join } from "node:path";
import { compose, type FileChange } from "../../session/changes.ts";
import { foldersBetween } from "../shell/paths.ts";
import { readingContents } from "../snapshots/store/contents.ts";
import type { ObjectStore } from "../snapshots/store/object-store.ts";
import { fieldsOf, type UserGit } from "../user-git.ts";
import { type Entries, entriesOfCommit, entriesOfIndex } from "./entries.ts";
import { ENTANGLED, Replay } from "./replay.ts";

/** What some changes mean to git. All paths are from the repository's top, and the versions are entries. */
export interface Selection {
  tree: FileChange[];
  index: FileChange[];
  entangled: string[];
  foreign: string[];
}

/** Works out what a commit of only these changes does to `parent`, and to the user's index. */
export async function select(
  git: UserGit,
  store: ObjectStore,
  parent: string | undefined,
  changes: FileChange[],
): Promise<Selection> {
  const histories = new Map<string, FileChange[]>();
  for (const change of compose(changes)) histories.set(change.path, [...(histories.get(change.path) ?? []), change]);
  const [committed, staged] = await Promise.all([entriesOfCommit(git, parent), entriesOfIndex(git)]);
  const foreign = [...histories.keys()].filter((path) => !committed.has(path) && isInOtherRepository(git.folder, path));
  for (const path of foreign) histories.delete(path);
  const added = [...histories].filter(([path, history]) => !committed.has(path) && history.at(-1)?.after);
  for (const path of await ignoredAmong(
    git,
    added.map(([path]) => path),
  ))
    histories.delete(path);

  const trustsModes = (await git.ask(["config", "--type=bool", "core.fileMode"])) !== "false";
  const selection: Selection = { tree: [], index: [], entangled: movedUntracked(histories, committed), foreign };
  await readingContents(store, async (read) => {
    const replay = new Replay(git, read, trustsModes);
    for (const [path, history] of histories) {
      const [before, inIndex] = [committed.get(path) ?? null, staged.get(path) ?? null];
      const after = await replay.onto(before, history);
      if (after === before) continue;
      const toStage = inIndex === before ? after : await replay.onto(inIndex, history);
      if (after === ENTANGLED || toStage === ENTANGLED) selection.entangled.push(path);
      else {
        selection.tree.push({ path, before, after });
        if (toStage !== inIndex) selection.index.push({ path, before: inIndex, after: toStage });
      }
    }
  });
  return selection;
}

function isInOtherRepository(top: string, path: string): boolean {
  return foldersBetween(top, join(top, path)).some((folder) => existsSync(join(folder, ".git")));
}

async function ignoredAmong(git: UserGit, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // "./" keeps a leading colon from being read as magic.
  const input = paths.map((path) => `./${path}\0`).join("");
  return fieldsOf(await git.ask(["check-ignore", "-z", "--stdin"], { input })).map((path) => path.slice(2));
}

/** New files that are the user's untracked files under another name. */
function movedUntracked(histories: Map<string, FileChange[]>, committed: Entries): string[] {
  const untracked = [...histories.values()].flat().filter(({ path }) => !committed.has(path));
  const removed = new Set(untracked.flatMap(({ before, after }) => (after === null ? [before] : [])));
  return untracked.filter(({ before, after }) => before === null && removed.has(after)).map(({ path }) => path);
}
