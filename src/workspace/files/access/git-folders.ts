import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { entryAt, followLinks, within } from "../paths.ts";

/** HFS+ ignores invisible characters in a name, and NTFS trailing dots and spaces. */
const DOT_GIT = /(^|\/)(\.git|git~1)[. ]*(\/|$)/i;
const INVISIBLE = /\p{Cf}/gu;

/** Whether a project path is, or lies in, a `.git` or the folder that the project's own `.git` points to. */
export function belongsToGit(root: string, path: string): boolean {
  if (DOT_GIT.test(path.replace(INVISIBLE, ""))) return true;
  return gitFoldersOf(root).some((folder) => within(root, folder) && within(folder, join(root, path)) !== undefined);
}

/** The repository's folder, and for a worktree the one that it shares with the others. */
function gitFoldersOf(root: string): string[] {
  const dotGit = followLinks(root, ".git");
  const folder = pointedTo(dotGit, "gitdir:") ?? dotGit;
  return [folder, pointedTo(join(folder, "commondir"), "") ?? folder];
}

function pointedTo(file: string, label: string): string | undefined {
  if (!entryAt(file)?.isFile()) return undefined;
  return followLinks("/", resolve(dirname(file), fs.readFileSync(file, "utf8").slice(label.length).trim()));
}

export function inRepository(folder: string): boolean {
  return checkoutOf(folder) !== undefined;
}

/** The top of the work tree that a folder lies in. */
export function checkoutOf(folder: string): string | undefined {
  if (fs.existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : checkoutOf(dirname(folder));
}
