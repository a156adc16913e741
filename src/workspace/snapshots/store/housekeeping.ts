import fs from "node:fs";
import { chmod, lstat, readdir, rm, rmdir, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { isRunning } from "../../../system/processes.ts";
import { hasCode } from "../errors.ts";
import { sha1, snapshotsFolder, snapshotsHome } from "./object-store.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** How long a month's snapshots are kept after its end. */
const KEEP_MS = 30 * DAY_MS;

function copiesFolder(state: string): string {
  return join(state, "copies");
}

function thisHost(): string {
  return sha1(hostname()).slice(0, 8);
}

/** A new folder for a copy of the project. Its name says which process owns it. */
export function newCopyFolder(state: string): string {
  fs.mkdirSync(copiesFolder(state), { recursive: true, mode: 0o700 });
  return fs.realpathSync(fs.mkdtempSync(join(copiesFolder(state), `${thisHost()}-${process.pid}-`)));
}

/** Removes the copies whose process has died. Another host's are known to be dead only by their age. */
export async function sweepCopies(state: string): Promise<void> {
  for (const name of await namesIn(copiesFolder(state))) {
    const [host, pid] = name.split("-");
    const copy = join(copiesFolder(state), name);
    if (host === thisHost() ? !isRunning(Number(pid)) : await isOlder(copy, KEEP_MS)) await removeFolder(copy);
  }
}

/** At most once a day, removes every project's old months, and the drafts that killed processes left. */
export async function prune(state: string): Promise<void> {
  const folder = snapshotsFolder(state);
  const stamp = join(folder, "pruned");
  if (!fs.existsSync(folder) || (fs.existsSync(stamp) && !(await isOlder(stamp, DAY_MS)))) return;
  const oldestKept = new Date(Date.now() - KEEP_MS).toISOString().slice(0, "yyyy-mm".length);
  for (const project of await namesIn(folder)) {
    const months = await namesIn(join(folder, project));
    for (const month of months) await (month < oldestKept ? removeFolder : removeDrafts)(join(folder, project, month));
    if (months.length > 0 && months.every((month) => month < oldestKept)) await rmdir(join(folder, project));
  }
  await writeFile(stamp, new Date().toISOString());
}

/** Gives a project the snapshots that were kept under its old path. Files are named by content, so two sets can be joined. */
export function moveSnapshots(state: string, oldRoot: string, root: string): void {
  const [from, to] = [snapshotsHome(state, oldRoot), snapshotsHome(state, root)];
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (hasCode(error, "ENOENT")) return;
    if (!hasCode(error, "ENOTEMPTY", "EEXIST")) throw error;
    fs.cpSync(from, to, { recursive: true, force: false, preserveTimestamps: true });
    fs.rmSync(from, { recursive: true, force: true });
  }
}

/** Also where a command has left folders that may not be written, as Go's module cache does. */
export async function removeFolder(folder: string): Promise<void> {
  try {
    await rm(folder, { recursive: true, force: true, maxRetries: 2 });
  } catch (error) {
    if (!hasCode(error, "EACCES", "EPERM")) throw error;
    await unlock(folder);
    await rm(folder, { recursive: true, force: true, maxRetries: 2 });
  }
}

async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700).catch(() => {});
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => []))
    if (entry.isDirectory()) await unlock(join(folder, entry.name));
}

async function removeDrafts(month: string): Promise<void> {
  const [tmp, packs] = [join(month, "tmp"), join(month, "objects", "pack")];
  const drafts = [
    ...(await namesIn(tmp)).map((name) => join(tmp, name)),
    ...(await namesIn(packs)).filter((name) => name.startsWith("tmp_")).map((name) => join(packs, name)),
  ];
  for (const draft of drafts) if (await isOlder(draft, DAY_MS)) await removeFolder(draft);
}

async function namesIn(folder: string): Promise<string[]> {
  try {
    return await readdir(folder);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return [];
    throw error;
  }
}

async function isOlder(path: string, age: number): Promise<boolean> {
  const stats = await lstat(path).catch(() => undefined);
  return stats !== undefined && stats.mtimeMs < Date.now() - age;
}
