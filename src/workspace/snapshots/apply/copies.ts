import fs from "node:fs";
import { copyFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { foldersAbove, joinNames, onDisk, splitNames } from "../names.ts";
import { Disk, lstat, mayAccess } from "../scan/disk.ts";
import { lsFiles } from "../scan/listing.ts";
import { filesIn, type Snapshot } from "../scan/scan.ts";
import { gitMode, isLink, isUnkept, partsOf } from "../versions.ts";

/** Stale bytecode is of no use to a copy, and there is a folder of it for every folder of code. */
const NOT_SHARED = /(^|\/)(__pycache__|\.DS_Store)$/;

/** Makes the folder `dir` from a snapshot of the disk: its files, their modes, and the empty folders. */
export async function checkOut(disk: Disk, snapshot: Snapshot, dir: string): Promise<Disk> {
  fs.mkdirSync(dir);
  const files = [...filesIn(snapshot)];
  const kept = files
    .filter(([, { version }]) => !isUnkept(version))
    .map(([path, { version }]) => ({ path, ...partsOf(version) }));
  await disk.store.withScratch(async (scratch) => {
    const call = { cwd: dir, index: join(scratch, "index") };
    const input = joinNames(kept.map(({ path, mode, id }) => `${gitMode(mode).toString(8)} ${id}\t${path}`));
    await disk.store.run(["update-index", "-z", "--index-info"], { ...call, input });
    await disk.store.run(["checkout-index", "--all"], { ...call, config: { "checkout.workers": "0" } });
  });
  for (const { path, mode } of kept) if (!isLink(mode)) fs.chmodSync(onDisk(dir, path), mode & 0o7777);
  for (const [path, { version }] of files) if (isUnkept(version)) await copyUnkept(disk.dir, dir, path);
  for (const path of await lsFiles(disk, snapshot.baseline, ["--others", "--directory"]))
    if (path.endsWith("/")) fs.mkdirSync(onDisk(dir, path), { recursive: true });
  const copy = new Disk(dir, disk.store);
  await copy.trust(kept);
  return copy;
}

/** What the project has and a copy lacks: ignored folders and files, and the `.git` of nested repositories. */
export async function ignoredPaths(disk: Disk, { baseline }: Snapshot): Promise<string[]> {
  const status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching"];
  const call = { cwd: disk.dir, index: baseline.index, config: { "core.excludesFile": baseline.ignoreFile } };
  const ignored = splitNames(await disk.store.run(status, call))
    .filter((line) => line.startsWith("!! "))
    .map((line) => line.slice("!! ".length).replace(/\/$/, ""));
  const isState = (path: string): boolean =>
    [...foldersAbove(path), path].some((p) => baseline.rules.state.includes(p));
  const nested = baseline.repositories.map((folder) => `${folder}.git`);
  return [...ignored, ...nested].filter((path) => !NOT_SHARED.test(path) && !isState(path));
}

async function copyUnkept(from: string, to: string, path: string): Promise<void> {
  const stats = lstat(from, path);
  if (!stats?.isFile() || !mayAccess(from, path, fs.constants.R_OK)) return;
  fs.mkdirSync(onDisk(to, posix.dirname(path)), { recursive: true });
  await copyFile(onDisk(from, path), onDisk(to, path), fs.constants.COPYFILE_FICLONE);
}
