import { isTestFile } from "../../src/plan/checks/test-files.ts";
import type { FilePatch } from "../ui/patch.ts";

/** A longer list is shortened by folding its folders. */
const LISTED_FLAT = 20;
/** A folder with fewer changed files is not worth a click. */
const SMALLEST_FOLDER = 5;

export interface Folder {
  /** It ends in `/`. */
  path: string;
  files: FilePatch[];
}

/** The tests, and then the other files, each by path. */
export function byKind(files: FilePatch[]): [tests: FilePatch[], others: FilePatch[]] {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const sorted = files.toSorted((a, b) => compare(a.path, b.path));
  return [sorted.filter(({ path }) => isTestFile(path)), sorted.filter(({ path }) => !isTestFile(path))];
}

/** One level of a list of files: its large folders, whose own level is made when they open, and then the rest. */
export function levelOf(files: FilePatch[]): { folders: Folder[]; loose: FilePatch[] } {
  if (files.length <= LISTED_FLAT) return { folders: [], loose: files };
  const start = commonFolder(files).length;
  const groups = new Map<string, FilePatch[]>();
  for (const file of files) {
    const name = file.path.slice(0, file.path.indexOf("/", start) + 1);
    if (!groups.get(name)?.push(file)) groups.set(name, [file]);
  }
  const folders = [...groups]
    .filter(([name, members]) => name && members.length >= SMALLEST_FOLDER)
    .map(([, members]) => ({ path: commonFolder(members), files: members }));
  const folded = new Set(folders.flatMap((folder) => folder.files));
  return { folders, loose: files.filter((file) => !folded.has(file)) };
}

function commonFolder(files: FilePatch[]): string {
  const parent = (path: string): string => path.replace(/[^/]*\/?$/, "");
  let folder = parent(files[0]?.path ?? "");
  for (const { path } of files) while (!path.startsWith(folder)) folder = parent(folder);
  return folder;
}
