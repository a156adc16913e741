import { access, constants, mkdtemp, readFile, rmdir, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { messageOf, WaymarkError } from "../text/errors.ts";
import { writeAtomic } from "../workspace/files/content/atomic.ts";
import { stateFolder } from "./settings/folders.ts";

/** A file that a plan is to be saved in when a run ends. */
export interface PlanFile {
  /** As the user gave it. */
  path: string;
  /** Replaces the file at once and whole. Where it was edited since it was reserved, it is left, and this says `false`. */
  write(text: string): Promise<boolean>;
}

const CAUSES: Record<string, string> = {
  EACCES: "you have no permission",
  EPERM: "you have no permission",
  EROFS: "the file system is read-only",
  ENOTDIR: "a part of its path is not a folder",
  ENOSPC: "the disk is full",
  ENAMETOOLONG: "its name is too long",
};

/** Throws now, before a model's work depends on it, if the file cannot be written. It leaves nothing behind. */
export async function reservePlanFile(path: string): Promise<PlanFile> {
  const full = resolve(path);
  const explain = (error: NodeJS.ErrnoException): never => {
    throw new WaymarkError(
      "invalid",
      `Cannot save the plan to ${path}: ${CAUSES[error.code ?? ""] ?? messageOf(error)}.`,
    );
  };
  const reserved = await probe(path).catch(explain);
  const folder = await nearestFolder(path);

  async function write(text: string): Promise<boolean> {
    // Writing makes missing folders, and must not bring back a project's folder that was renamed meanwhile.
    if ((await nearestFolder(full)).length < folder.length) throw new Error(`${folder} is no longer there`);
    const now = await readFile(full).catch(ifMissing);
    if (now && !reserved?.equals(now)) return false;
    writeAtomic(full, text, { state: stateFolder(process.env) });
    return true;
  }
  return { path, write: (text) => write(text).catch(explain) };
}

/** Gives what the file holds now. */
async function probe(path: string): Promise<Buffer | undefined> {
  if (path === "-" || path.startsWith("/dev/std")) throw new Error("name a file, or print the plan with waymark show");
  const found = await stat(path).catch(ifMissing);
  if (found?.isDirectory() || path.endsWith("/")) throw new Error("it is a folder");
  if (found && !found.isFile()) throw new Error("it is not an ordinary file");
  if (found) await access(path, constants.W_OK);

  // Permissions alone do not tell: root passes them on any file system.
  await rmdir(await mkdtemp(join(await nearestFolder(path), ".waymark-")));
  return found && readFile(path);
}

async function nearestFolder(path: string): Promise<string> {
  let folder = dirname(resolve(path));
  while (!(await stat(folder).catch(ifMissing))) folder = dirname(folder);
  return folder;
}

function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
  return undefined;
}
