import fs from "node:fs";
import { posix } from "node:path";
import type { FileChange } from "../../../session/changes.ts";
import { WaymarkError } from "../../../text/errors.ts";
import { hasCode } from "../errors.ts";
import { foldersAbove, onDisk } from "../names.ts";
import { type Disk, lstat } from "../scan/disk.ts";
import { readingContents } from "../store/contents.ts";
import { sha1 } from "../store/object-store.ts";
import { isLink, partsOf } from "../versions.ts";
import { obstacles } from "./obstacles.ts";

/** See `Workspace.write`. It skips what is already written, and writes nothing if a file has changed since `rebase`. */
export async function writeChanges(disk: Disk, fitted: FileChange[], guard: () => Promise<void>): Promise<void> {
  const { dir, store } = disk;
  const changes = await stillToWrite(disk, fitted);
  // Many files take a while, and the process may be suspended among them, so each is looked at again at the last moment.
  const confirm = async ({ path, before }: FileChange): Promise<void> => {
    await guard();
    const present = (await disk.versions([path])).get(path);
    if (present !== undefined && present !== before)
      throw new WaymarkError("conflict", `${path} has just changed, so the writing stopped at that file. Try again.`);
  };
  const deletions = changes.filter(({ after }) => after === null);
  for (const change of deletions) {
    await confirm(change);
    fs.rmSync(onDisk(dir, change.path), { force: true });
  }
  await readingContents(store, async (read) => {
    for (const change of changes) {
      const { path, after } = change;
      if (after === null) continue;
      const bytes = await read(after);
      if (!bytes) throw new WaymarkError("conflict", `The content of ${path} is no longer kept.`);
      await guard();
      await replace(dir, path, bytes, partsOf(after).mode, () => confirm(change));
    }
  });
  removeEmptied(dir, deletions);
}

async function stillToWrite(disk: Disk, fitted: FileChange[]): Promise<FileChange[]> {
  const present = await disk.versions(fitted.map(({ path }) => path));
  const changes = fitted.filter(({ path, after }) => (present.get(path) ?? null) !== after);
  const stale = changes.find(({ path, before }) => (present.get(path) ?? null) !== before);
  const blocked = stale ?? obstacles(disk.dir, changes)[0];
  if (blocked)
    throw new WaymarkError("conflict", `${blocked.path} has just changed, so nothing was written. Try again.`);
  return changes;
}

async function replace(
  dir: string,
  path: string,
  bytes: Buffer,
  mode: number,
  confirm: () => Promise<void>,
): Promise<void> {
  const folder = posix.dirname(path);
  const old = lstat(dir, path);
  // The temporary file always has the same name, so a repeat removes one that a killed process left.
  const draft = onDisk(dir, `${folder}/.waymark-${sha1(path).slice(0, 12)}.tmp`);
  fs.mkdirSync(onDisk(dir, folder), { recursive: true });
  fs.rmSync(draft, { force: true });
  try {
    if (isLink(mode)) fs.symlinkSync(bytes, draft);
    else fs.writeFileSync(draft, bytes, { flag: "wx", mode: 0o600 });
    keepOwner(draft, old ?? lstat(dir, folder));
    if (!isLink(mode)) fs.chmodSync(draft, mode & 0o7777);
    await confirm();
    // `obstacles` has checked that such a folder holds only empty folders by now.
    if (old?.isDirectory()) fs.rmSync(onDisk(dir, path), { recursive: true });
    fs.renameSync(draft, onDisk(dir, path));
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function keepOwner(file: string | Buffer, like: fs.BigIntStats | undefined): void {
  try {
    if (like) fs.lchownSync(file, Number(like.uid), Number(like.gid));
  } catch (error) {
    // Only root may change a file's owner.
    if (!hasCode(error, "EPERM", "EINVAL", "ENOTSUP")) throw error;
  }
}

function removeEmptied(dir: string, deletions: FileChange[]): void {
  const folders = [...new Set(deletions.flatMap(({ path }) => foldersAbove(path)))].sort();
  // A link may have replaced a folder, and nothing may be removed through it.
  const real = new Set<string>(["."]);
  for (const folder of folders)
    if (real.has(posix.dirname(folder)) && lstat(dir, folder)?.isDirectory()) real.add(folder);
  for (const folder of folders.reverse().filter((path) => real.has(path))) {
    try {
      fs.rmdirSync(onDisk(dir, folder));
    } catch (error) {
      if (!hasCode(error, "ENOTEMPTY", "EEXIST", "ENOENT", "EBUSY", "EACCES", "EPERM")) throw error;
    }
  }
}
