import fs from "node:fs";
import type { Conflict } from "../../../engine/ports.ts";
import type { FileChange } from "../../../session/changes.ts";
import { decodeName, foldersAbove, isProjectPath, onDisk } from "../names.ts";
import { lstat, mayAccess } from "../scan/disk.ts";

/** What stands in the way of these changes, one for each file, apart from the files' own content. */
export function obstacles(dir: string, changes: FileChange[]): Conflict[] {
  const deleted = new Set(changes.filter(({ after }) => after === null).map(({ path }) => path));
  const written = new Set(changes.filter(({ after }) => after !== null).map(({ path }) => path));
  return changes.flatMap(({ path }) => {
    if (!isProjectPath(path)) return [{ path, detail: "It is not a file of the project." }];
    const detail = (written.has(path) && obstacleTo(dir, path, deleted, written)) || lockedFolder(dir, path);
    return detail ? [{ path, detail }] : [];
  });
}

function obstacleTo(dir: string, path: string, deleted: Set<string>, written: Set<string>): string | undefined {
  const folders = foldersAbove(path);
  const file = folders.find((folder) => written.has(folder));
  if (file) return `${file} would have to be both a file and a folder.`;
  for (const folder of folders) {
    const stats = lstat(dir, folder);
    if (!stats || deleted.has(folder)) return undefined;
    if (!stats.isDirectory()) return `${folder} is now a ${stats.isSymbolicLink() ? "link" : "file"}, not a folder.`;
  }
  const staying = lstat(dir, path)?.isDirectory() ? survivorIn(dir, path, deleted) : undefined;
  return staying && `A folder has that name now, and ${staying} is in it.`;
}

function lockedFolder(dir: string, path: string): string | undefined {
  const folder = foldersAbove(path).findLast((above) => lstat(dir, above)?.isDirectory()) ?? ".";
  if (mayAccess(dir, folder, fs.constants.W_OK | fs.constants.X_OK)) return undefined;
  return `You may not write in ${folder === "." ? "the project's folder" : folder}.`;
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
