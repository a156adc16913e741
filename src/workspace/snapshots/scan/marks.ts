import { join, relative } from "node:path";
import type { Mark } from "../../../engine/ports.ts";
import { isProjectPath } from "../names.ts";
import { sha1 } from "../store/object-store.ts";
import type { Version } from "../versions.ts";
import { loadBaseline } from "./baseline.ts";
import { type Changes, classifyChanges, compare } from "./compare.ts";
import type { Reading } from "./disk.ts";
import { scan } from "./scan.ts";
import type { Tree } from "./tree.ts";

type FilesMark = { files: [path: string, version: Version | null][] };
/** `baseline` is a path from the store's home, `drift` an id in the store, and `by` the id of a heartbeat. */
type TreeMark = { baseline: string; drift: string; time: number; by: string };
/** `of` says whether the mark belongs to the project or to a copy, and to which. */
type Marked = { of: string } & (FilesMark | TreeMark);

const NOTHING: Changes = { changes: [], skipped: [] };

export async function mark(tree: Tree, what: string[] | "tree"): Promise<Mark> {
  const marked: Marked = {
    of: nameOf(tree),
    ...(what === "tree" ? await markTree(tree) : await markFiles(tree, what)),
  };
  return JSON.stringify(marked);
}

/** Finds nothing for a mark of a copy that is gone, or one whose snapshot was pruned. */
export async function changesSince(tree: Tree, mark: Mark): Promise<Changes> {
  const marked = JSON.parse(mark) as Marked;
  if (marked.of !== nameOf(tree)) return NOTHING;
  return "files" in marked ? filesSince(tree, marked) : treeSince(tree, marked);
}

async function markFiles({ disk }: Tree, paths: string[]): Promise<FilesMark> {
  const covered = [...new Set(paths)].filter(isProjectPath);
  const versions = await disk.versions(covered);
  return { files: covered.map((path) => [path, versions.get(path) ?? null]) };
}

async function filesSince({ disk }: Tree, { files }: FilesMark): Promise<Changes> {
  const versions = await disk.versions(files.map(([path]) => path));
  return classifyChanges(files.map(([path, before]) => ({ path, before, after: versions.get(path) ?? null })));
}

async function markTree(tree: Tree): Promise<TreeMark> {
  const { store } = tree.disk;
  const { baseline, drift, time } = await tree.snapshot();
  const id = store.put(Buffer.from(JSON.stringify([...drift])));
  tree.heartbeat.start();
  return { baseline: relative(store.home, baseline.path), drift: id, time, by: tree.heartbeat.id };
}

async function treeSince({ disk, heartbeat, baseline: inUse }: Tree, marked: TreeMark): Promise<Changes> {
  const path = join(disk.store.home, marked.baseline);
  const baseline = inUse?.path === path ? inUse : loadBaseline(disk.store, path);
  const saved = disk.store.get(marked.drift);
  if (!baseline || !saved) return NOTHING;
  const drift = new Map(JSON.parse(saved.toString()) as [string, Reading | null][]);
  const now = await scan(disk, baseline, drift.keys());
  return compare(disk, { baseline, drift, time: marked.time }, now, heartbeat.endOf(marked.by, marked.time));
}

function nameOf({ disk }: Tree): string {
  return sha1(disk.dir).slice(0, 8);
}
