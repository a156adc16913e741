import type { FileChange } from "../../session/changes.ts";
import type { UserGit } from "../user-git.ts";

/** Git's mode and id of a file, as in `100644 2e65…`. */
export type Entry = string;

/** By path from the repository's top. */
export type Entries = Map<string, Entry>;

export function partsOfEntry(entry: Entry): { mode: string; id: string } {
  const [mode = "", id = ""] = entry.split(" ");
  return { mode, id };
}

export async function entriesOfCommit(git: UserGit, commit: string | undefined): Promise<Entries> {
  if (commit === undefined) return new Map();
  return parse(await git.text(["ls-tree", "-rz", commit]));
}

export async function entriesOfIndex(git: UserGit): Promise<Entries> {
  return parse(await git.text(["ls-files", "-z", "--stage"]));
}

/** A tree's lines are `MODE TYPE ID`, and an index's `MODE ID STAGE`. A tab and the path follow. */
function parse(listing: string): Entries {
  const lines = listing.matchAll(/(\d+) (?:blob |commit )?(\w+)(?: \d)?\t([^\0]+)\0/g);
  return new Map([...lines].map(([, mode, id, path = ""]) => [path, `${mode} ${id}`]));
}

/** Removals come first, since a file may take a folder's place. */
export async function writeEntries(git: UserGit, changes: FileChange[], index?: string): Promise<void> {
  const lines = changes
    .toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null))
    .map(({ path, before, after }) => `${after ?? `0 ${partsOfEntry(before ?? "").id}`}\t${path}\0`);
  if (lines.length > 0) await git.bytes(["update-index", "-z", "--index-info"], { input: lines.join(""), index });
}
