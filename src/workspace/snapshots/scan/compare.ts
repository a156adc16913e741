import fs from "node:fs";
import { join, posix } from "node:path";
import type { Changes } from "../../../engine/ports.ts";
import type { FileChange } from "../../../session/changes.ts";
import { joinNames, onDisk, splitNames } from "../names.ts";
import { readingContents } from "../store/contents.ts";
import { isUnkept } from "../versions.ts";
import { type Disk, lstat } from "./disk.ts";
import { isIgnoreFile } from "./ignore-rules.ts";
import { filesIn, readingIn, type Snapshot } from "./scan.ts";

/** How far a file system's clock may lag behind ours. */
const CLOCK_SLACK_MS = 2000;

/** Drops the files that did not change, and lists as `skipped` those whose bytes were not stored. */
export function classifyChanges(candidates: FileChange[]): Changes {
  const changed = candidates.filter(({ before, after }) => before !== after);
  const isKept = ({ before, after }: FileChange): boolean => !isUnkept(before) && !isUnkept(after);
  return { changes: changed.filter(isKept), skipped: changed.filter((c) => !isKept(c)).map(({ path }) => path) };
}

/**
 * The changes between two snapshots with one baseline, less the files written after `until`. A file that has only come
 * into view, because a rule changed or it was moved from an ignored path, is not an added file: undo would delete it.
 */
export async function compare(disk: Disk, was: Snapshot, now: Snapshot, until: number): Promise<Changes> {
  const changedBy = (time: number, path: string): boolean => (lstat(disk.dir, path)?.ctimeMs ?? 0) <= time;
  const paths = [...new Set([...was.drift.keys(), ...now.drift.keys()])].sort();
  const versionIn = (snapshot: Snapshot, path: string): string | null => readingIn(snapshot, path)?.version ?? null;
  const differing = paths
    .map((path) => ({ path, before: versionIn(was, path), after: versionIn(now, path) }))
    .filter(({ before, after }) => before !== after);
  const later = changedAfter(disk, was, now, differing, until);
  const changed = differing.filter(({ path }) => !later.has(path));
  const added = changed.filter(({ before }) => before === null).map(({ path }) => path);
  const rulesChanged = added.length > 0 && changed.some(({ path }) => isIgnoreFile(path));
  const unignored = new Set(rulesChanged ? await ignoredIn(disk, was, added) : []);
  const vacated = new Set(changed.map(({ path }) => readingIn(was, path)?.inode));
  const uncovered = new Set(added.filter((path) => unignored.has(path) || isOlder(disk, path, was.time, vacated)));
  const { changes, skipped } = classifyChanges(changed.filter(({ path }) => !uncovered.has(path)));
  const untouched = (path: string): boolean => unignored.has(path) && changedBy(was.time, path);
  const notCovered = [...skipped, ...[...uncovered].filter((path) => !untouched(path))];
  return { changes, skipped: notCovered, ...(later.size > 0 && { later: [...later] }) };
}

/**
 * The files that were written or renamed after `until`. A plain deletion leaves no time behind. It does not count as
 * later, so that the file can be restored.
 */
function changedAfter(disk: Disk, was: Snapshot, now: Snapshot, changes: FileChange[], until: number): Set<string> {
  if (until === Number.POSITIVE_INFINITY) return new Set();
  const written = changes.filter(({ path }) => (lstat(disk.dir, path)?.ctimeMs ?? 0) > until);
  // An inode alone is not enough: the system gives a deleted file's number to the next new one.
  const identity = (snapshot: Snapshot, path: string): string => {
    const reading = readingIn(snapshot, path);
    return `${reading?.inode} ${reading?.version}`;
  };
  const moved = new Set(written.map(({ path }) => identity(now, path)));
  const renamed = changes.filter(({ path, after }) => after === null && moved.has(identity(was, path)));
  return new Set([...written, ...renamed].map(({ path }) => path));
}

/**
 * Whether a file that looks new is older than `time`, and so was moved in from an ignored path. A hard link does not
 * count, nor a file that was renamed from a covered path, whose inode is in `vacated`.
 */
function isOlder(disk: Disk, path: string, time: number, vacated: Set<string | undefined>): boolean {
  const stats = lstat(disk.dir, path);
  if (!stats || stats.nlink > 1 || vacated.has(String(stats.ino))) return false;
  return (stats.birthtimeMs || stats.ctimeMs) < time - CLOCK_SLACK_MS;
}

/** Which of these paths were ignored under the ignore files as they stood in the snapshot. */
function ignoredIn({ store }: Disk, snapshot: Snapshot, paths: string[]): Promise<string[]> {
  return store.withScratch(async (scratch) => {
    await readingContents(store, async (read) => {
      for (const [path, { version }] of filesIn(snapshot)) {
        if (!isIgnoreFile(path)) continue;
        fs.mkdirSync(onDisk(scratch, posix.dirname(path)), { recursive: true });
        fs.writeFileSync(onDisk(scratch, path), (await read(version)) ?? "");
      }
    });
    const ignored = await store.run(["check-ignore", "--no-index", "-z", "--stdin"], {
      cwd: scratch,
      index: join(scratch, ".git"),
      config: { "core.excludesFile": snapshot.baseline.ignoreFile },
      // The prefix keeps a leading colon from being read as pathspec magic.
      input: joinNames(paths.map((path) => `./${path}`)),
      alsoFine: 1,
    });
    return splitNames(ignored).map((path) => path.slice("./".length));
  });
}
