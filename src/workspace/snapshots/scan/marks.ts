import { randomUUID } from "node:crypto";
import { join, relative } from "node:path";
import type { Changes, Mark } from "../../../engine/ports.ts";
import type { FileChange } from "../../../session/changes.ts";
import { isProjectPath } from "../names.ts";
import { sha1 } from "../store/object-store.ts";
import { partsOf, type Version, versionOf } from "../versions.ts";
import { isWhole, loadBaseline } from "./baseline.ts";
import { classifyChanges, compare } from "./compare.ts";
import type { Reading } from "./disk.ts";
import { scan } from "./scan.ts";
import type { Tree } from "./tree.ts";

/** `by` is the id of a heartbeat. Marks that release 0.1.0 stored have neither that nor an `id`. */
type FilesMark = { files: [path: string, version: Version | null][]; id?: string; by?: string };
/** `baseline` is a path from the store's home, `drift` an id in the store, and `by` the id of a heartbeat. */
type TreeMark = { baseline: string; drift: string; time: number; by: string };
/** `of` says whether the mark belongs to the project or to a copy, and to which. */
type Marked = { of: string } & (FilesMark | TreeMark);

const NOTHING: Changes = { changes: [], skipped: [] };
/** Not a path, so that a mark is still good when the project's folder has been renamed. */
const PROJECT = "project";

export async function mark(tree: Tree, what: string[] | "tree"): Promise<Mark> {
  const marked: Marked = {
    of: nameOf(tree),
    ...(what === "tree" ? await markTree(tree) : await markFiles(tree, what)),
  };
  return JSON.stringify(marked);
}

/** Finds nothing for a mark of a copy that is gone: its changes went with it. */
export async function changesSince(tree: Tree, mark: Mark): Promise<Changes> {
  const marked = JSON.parse(mark) as Marked;
  if (marked.of !== nameOf(tree) && marked.of !== hashOf(tree)) return NOTHING;
  return "files" in marked ? filesSince(tree, marked) : treeSince(tree, marked);
}

async function markFiles(tree: Tree, paths: string[]): Promise<FilesMark> {
  const covered = [...new Set(paths)].filter(isProjectPath);
  const versions = await tree.disk.versions(covered);
  tree.begin();
  tree.filesMark = randomUUID().slice(0, 8);
  return {
    files: covered.map((path) => [path, versions.get(path) ?? null]),
    id: tree.filesMark,
    by: tree.heartbeat.id,
  };
}

async function filesSince({ disk, heartbeat }: Tree, { files, id, by }: FilesMark): Promise<Changes> {
  const versions = await disk.versions(files.map(([path]) => path));
  const found = classifyChanges(files.map(([path, before]) => ({ path, before, after: versions.get(path) ?? null })));
  if (by === undefined || by === heartbeat.id) return found;
  // The run that made the mark has ended. Its change is the write that it announced, whatever has been done since.
  const intent = heartbeat.intentOf(by);
  const changes = found.changes.flatMap(({ path, before, after }) => {
    if (after === null || !intent || intent.mark !== id || intent.path !== path) return [];
    const { mode } = partsOf(before ?? after);
    return { path, before, after: versionOf(mode, intent.id) };
  });
  const isAsWritten = ({ path, after }: FileChange): boolean =>
    changes.some((own) => own.path === path && own.after === after);
  return { ...found, changes, later: found.changes.filter((change) => !isAsWritten(change)).map(({ path }) => path) };
}

async function markTree(tree: Tree): Promise<TreeMark> {
  const { store } = tree.disk;
  const { baseline, drift, time } = await tree.snapshot();
  const id = store.put(Buffer.from(JSON.stringify([...drift])));
  tree.begin();
  return { baseline: relative(store.home, baseline.path), drift: id, time, by: tree.heartbeat.id };
}

async function treeSince({ disk, heartbeat, baseline: inUse }: Tree, marked: TreeMark): Promise<Changes> {
  const path = join(disk.store.home, marked.baseline);
  const baseline = inUse?.path === path ? inUse : loadBaseline(disk.store, path);
  const saved = disk.store.get(marked.drift);
  if (!baseline || !saved || !isWhole(baseline)) return { ...NOTHING, unknown: true };
  const drift = new Map(JSON.parse(saved.toString()) as [string, Reading | null][]);
  const now = await scan(disk, baseline, drift.keys());
  return compare(disk, { baseline, drift, time: marked.time }, now, heartbeat.endOf(marked.by, marked.time));
}

function nameOf(tree: Tree): string {
  return tree.isCopy ? hashOf(tree) : PROJECT;
}

/** Names a copy. Release 0.1.0 named the project so too. */
function hashOf({ disk }: Tree): string {
  return sha1(disk.dir).slice(0, 8);
}
