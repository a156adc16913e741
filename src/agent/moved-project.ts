import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Keys } from "../store/keys.ts";
import { refuse, WaymarkError } from "../text/errors.ts";
import { moveSnapshots } from "../workspace/snapshots/store/housekeeping.ts";

/** A project whose sessions, rules and snapshots are kept under its path. */
export interface KeptProject {
  root: string;
  state: string;
  keys: Keys;
}

/** Brings along what was kept under the folder's earlier names. A copy is another folder, and gets nothing. */
export function followRename(project: KeptProject): void {
  const { ino, birthtimeNs } = statSync(project.root, { bigint: true });
  // An inode's number is reused, so it names a folder only together with the time of its birth.
  if (birthtimeNs === 0n) return;
  const identity = `${ino} ${birthtimeNs}`;
  const names = project.keys.withIdentity(identity);
  for (const name of names.filter(isGone)) takeOver(project, name);
  if (!names.includes(project.root)) project.keys.noteIdentity(identity);
}

/** The folders that have sessions or rules and no longer exist, most recently used first. */
export function missingFolders({ keys }: KeptProject): string[] {
  return keys.others().filter((key) => isAbsolute(key) && isGone(key));
}

/** For a move that `followRename` cannot see, as one to another disk. */
export function adopt(project: KeptProject, folder: string): void {
  const old = resolve(folder);
  if (!isGone(old)) refuse(`${old} still exists, so it keeps its sessions. A copy of a project starts with none.`);
  const missing = missingFolders(project);
  const known = missing.length > 0 ? ` These folders are gone, and have some:\n${missing.join("\n")}` : "";
  if (!missing.includes(old)) throw new WaymarkError("not_found", `No sessions or rules are kept for ${old}.${known}`);
  takeOver(project, old);
}

/** The snapshots go first: if this is cut short, the old key is still there, and the move is made again. */
function takeOver({ root, state, keys }: KeptProject, old: string): void {
  moveSnapshots(state, old, root);
  keys.takeOver(old);
}

/** A link that was left in the folder's place does not count as the folder. */
function isGone(folder: string): boolean {
  return !existsSync(folder) || realpathSync(folder) !== folder;
}
