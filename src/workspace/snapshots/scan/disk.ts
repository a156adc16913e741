import fs, { type BigIntStats } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { hasCode } from "../errors.ts";
import { onDisk } from "../names.ts";
import { keepInBulk } from "../store/bulk.ts";
import type { ObjectStore } from "../store/object-store.ts";
import { isLink, unkept, type Version, versionOf } from "../versions.ts";

const MIB = 1024 * 1024;
export const MAX_FILE_BYTES = 32 * MIB;
/** What one scan adds to the store at most. The smallest files go first. */
const MAX_SCAN_BYTES = 1024 * MIB;
const BULK_FROM_FILES = 100;
const BULK_FROM_BYTES = 8 * MIB;
const TURN_MS = 10;
const GONE = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"];
const FORBIDDEN = ["EACCES", "EPERM"];

/** A file as it was read. While its stamp stays the same it need not be read again. */
export interface Reading {
  version: Version;
  inode: string;
  /** Absent where the file was so fresh that another edit might leave the same times. */
  stamp?: string;
}

/** The fields of `lstat` that are needed, which take less memory than a whole `Stats`. */
export type Status = Pick<BigIntStats, "ctimeNs" | "mtimeNs" | "dev" | "ino" | "mode" | "uid" | "gid" | "size">;

export interface Found {
  path: string;
  status: Status;
  reading: Reading;
}

export function lstat(dir: string, path: string): BigIntStats | undefined {
  try {
    return fs.lstatSync(onDisk(dir, path), { bigint: true, throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, ...GONE, ...FORBIDDEN)) return undefined;
    throw error;
  }
}

export function mayAccess(dir: string, path: string, mode: number): boolean {
  try {
    fs.accessSync(onDisk(dir, path), mode);
    return true;
  } catch {
    return false;
  }
}

/** The latest time, in milliseconds, at which another edit could leave the file with the same change time. */
export function endOfTick({ ctimeNs }: Status): number {
  const wholeSeconds = ctimeNs % 1_000_000_000n === 0n;
  return Number(ctimeNs / 1_000_000n) + (wholeSeconds ? 2000 : 20);
}

/**
 * Reads a tree's files into the store. It follows no symbolic link: a path that leads through one counts as missing.
 */
export class Disk {
  private readonly readings = new Map<string, Reading>();

  constructor(
    readonly dir: string,
    readonly store: ObjectStore,
  ) {}

  /** Reads those of the paths that are files or links. `earlier` has readings whose bytes the store holds already. */
  async read(paths: Iterable<string>, earlier?: ReadonlyMap<string, Reading>): Promise<Found[]> {
    const began = Date.now();
    const found: Found[] = [];
    const unread: Omit<Found, "reading">[] = [];
    const isFolder = this.folderTest();
    await this.inBatches(paths, (path) => {
      const status = isFolder(parentOf(path)) ? statusOf(lstat(this.dir, path)) : undefined;
      if (!status) return;
      const stamp = stampOf(status);
      const reading = [earlier?.get(path), this.readings.get(path)].find((known) => known?.stamp === stamp);
      if (reading) found.push({ path, status, reading });
      else unread.push({ path, status });
    });
    const affordable = withinCaps(unread);
    const ids = await this.keepMany(unread.filter((file) => affordable.has(file)));
    await this.inBatches(unread, (file) => {
      const { path, status } = file;
      const id = affordable.has(file) ? (ids.get(path) ?? this.keep(path, status)) : undefined;
      if (id !== null) found.push({ path, status, reading: this.remember(path, status, id, began) });
    });
    return found;
  }

  async versions(paths: Iterable<string>): Promise<Map<string, Version>> {
    return new Map((await this.read(paths)).map(({ path, reading }) => [path, reading.version]));
  }

  /** Makes every file be read, and stored, again. */
  forget(): void {
    this.readings.clear();
  }

  /** Records the ids of files that the caller has just written, without reading them back. */
  trust(files: { path: string; id: string }[]): Promise<void> {
    return this.inBatches(files, ({ path, id }) => {
      const status = statusOf(lstat(this.dir, path));
      if (status) this.remember(path, status, id, Date.now());
    });
  }

  private remember(path: string, status: Status, id: string | undefined, readAt: number): Reading {
    const reading = {
      version: id ? versionOf(Number(status.mode), id) : unkept(status.size, status.mtimeNs),
      inode: String(status.ino),
      stamp: endOfTick(status) < readAt ? stampOf(status) : undefined,
    };
    // A file that was not stored is not cached: it may only have missed this scan's size cap, and fit in a later scan.
    if (id) this.readings.set(path, reading);
    return reading;
  }

  private async keepMany(files: Omit<Found, "reading">[]): Promise<Map<string, string>> {
    const bytes = files.reduce((sum, { status }) => sum + Number(status.size), 0);
    if (files.length < BULK_FROM_FILES && (files.length < 2 || bytes < BULK_FROM_BYTES)) return new Map();
    return keepInBulk(
      this.store,
      this.dir,
      files.map(({ path }) => path).filter((path) => mayAccess(this.dir, path, fs.constants.R_OK)),
    );
  }

  /** The id of the file's bytes; `null` if it has just gone, and `undefined` if it may not be read. */
  private keep(path: string, { mode }: Status): string | null | undefined {
    let bytes: Buffer;
    try {
      const file = onDisk(this.dir, path);
      bytes = isLink(Number(mode)) ? fs.readlinkSync(file, "buffer") : fs.readFileSync(file);
    } catch (error) {
      if (hasCode(error, ...GONE, "EISDIR", "EINVAL")) return null;
      if (hasCode(error, ...FORBIDDEN)) return undefined;
      throw error;
    }
    return this.store.put(bytes);
  }

  /** Tells whether a path is a real folder with only real folders above it, asking the system once for each. */
  private folderTest(): (path: string) => boolean {
    const answers = new Map([["", true]]);
    const isFolder = (path: string): boolean => {
      const answer = answers.get(path) ?? (isFolder(parentOf(path)) && lstat(this.dir, path)?.isDirectory() === true);
      answers.set(path, answer);
      return answer;
    };
    return isFolder;
  }

  /** Synchronous calls are several times faster, so they are made in short batches that yield to the event loop. */
  private async inBatches<T>(items: Iterable<T>, work: (item: T) => void): Promise<void> {
    let turnEnds = performance.now() + TURN_MS;
    for (const item of items) {
      work(item);
      if (performance.now() < turnEnds) continue;
      await nextTurn(undefined, { signal: this.store.git.signal });
      turnEnds = performance.now() + TURN_MS;
    }
  }
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

function statusOf(stats: BigIntStats | undefined): Status | undefined {
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
  const { ctimeNs, mtimeNs, dev, ino, mode, uid, gid, size } = stats;
  return { ctimeNs, mtimeNs, dev, ino, mode, uid, gid, size };
}

function stampOf({ ino, mode, size, ctimeNs, mtimeNs }: Status): string {
  return [ino, mode, size, ctimeNs, ctimeNs - mtimeNs].join(":");
}

function withinCaps<T extends { status: Status }>(files: T[]): Set<T> {
  const affordable = new Set<T>();
  let total = 0;
  for (const file of files.toSorted((a, b) => Number(a.status.size - b.status.size))) {
    total += Number(file.status.size);
    if (file.status.size > MAX_FILE_BYTES || total > MAX_SCAN_BYTES) break;
    affordable.add(file);
  }
  return affordable;
}
