import fs from "node:fs";
import type { Conflict } from "../../../engine/ports.ts";
import type { FileChange } from "../../../session/changes.ts";
import { say, type Words, worded } from "../../../text/messages/index.ts";
import { decodeName, foldersAbove, isProjectPath, onDisk } from "../names.ts";
import { lstat, mayAccess } from "../scan/disk.ts";

/** What stands in the way of these changes, one for each file, apart from the files' own content. */
export function obstacles(dir: string, changes: FileChange[]): Conflict[] {
  const deleted = new Set(changes.filter(({ after }) => after === null).map(({ path }) => path));
  const written = new Set(changes.filter(({ after }) => after !== null).map(({ path }) => path));
  return changes.flatMap(({ path }) => {
    if (!isProjectPath(path)) return [{ path, ...worded("detail", say("conflict_outside")) }];
    const detail = (written.has(path) && obstacleTo(dir, path, deleted, written)) || lockedFolder(dir, path);
    return detail ? [{ path, ...worded("detail", detail) }] : [];
  });
}

function obstacleTo(dir: string, path: string, deleted: Set<string>, written: Set<string>): Words | undefined {
  const folders = foldersAbove(path);
  const file = folders.find((folder) => written.has(folder));
  if (file) return say("conflict_file_and_folder", { file });
  for (const folder of folders) {
    const stats = lstat(dir, folder);
    if (!stats || deleted.has(folder)) return undefined;
    if (!stats.isDirectory())
      return say(stats.isSymbolicLink() ? "conflict_now_link" : "conflict_now_file", { folder });
  }
  const staying = lstat(dir, path)?.isDirectory() ? survivorIn(dir, path, deleted) : undefined;
  return staying && say("conflict_now_folder", { file: staying });
}

function lockedFolder(dir: string, path: string): Words | undefined {
  const folder = foldersAbove(path).findLast((above) => lstat(dir, above)?.isDirectory()) ?? ".";
  if (mayAccess(dir, folder, fs.constants.W_OK | fs.constants.X_OK)) return undefined;
  return say("conflict_locked", { folder: folder === "." ? say("project_folder") : folder });
}

/** A file under the folder that is not about to be deleted. */
function survivorIn(dir: string, folder: string, deleted: Set<string>): string | undefined {
  for (const name of fs.readdirSync(onDisk(dir, folder), "buffer")) {
    const path = `${folder}/${decodeName(name)}`;
    if (deleted.has(path)) continue;
    const survivor = lstat(dir, path)?.isDirectory() ? survivorIn(dir, path, deleted) : path;
    if (survivor) return survivor;
  }
  return undefined;
}
