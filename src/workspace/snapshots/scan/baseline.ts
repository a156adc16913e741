import fs from "node:fs";
import { basename, join } from "node:path";
import { isProjectPath, splitNames } from "../names.ts";
import { type ObjectStore, sha1 } from "../store/object-store.ts";
import type { Disk, Reading } from "./disk.ts";
import type { IgnoreRules } from "./ignore-rules.ts";
import { listUnwatched, type Watch } from "./listing.ts";
import { isSettled, watchlist } from "./watchlist.ts";

/** The state of every file at one time. It never changes: a scan finds how the tree differs from it. */
export interface Baseline extends Watch {
  /** The path, without an extension, of the three files that it is saved in. */
  path: string;
  files: ReadonlyMap<string, Reading>;
  /** Nested repositories, each ending in a slash. */
  repositories: string[];
}

interface Saved {
  rules: IgnoreRules;
  repositories: string[];
  files: [string, Reading][];
}

/** Reads the tree and saves the result in `folder`. Files that are unchanged since `earlier` are not read again. */
export async function takeBaseline(
  disk: Disk,
  folder: string,
  rules: IgnoreRules,
  earlier?: ReadonlyMap<string, Reading>,
): Promise<Baseline> {
  const { store } = disk;
  const { paths, repositories } = await listAll(disk, rules);
  const began = Date.now();
  const found = await disk.read(paths, earlier);
  const index = watchlist(found.map(({ path, status }) => (isSettled(status, began) ? { path, status } : { path })));
  const saved: Saved = { rules, repositories, files: found.map(({ path, reading }) => [path, reading]) };
  const id = store.put(Buffer.from(JSON.stringify(saved)));
  const name = nameOf(id, index);
  const baseline = baselineAt(join(folder, name), saved);
  store.writeFile(baseline.index, index);
  store.writeFile(baseline.ignoreFile, rules.ignore);
  store.writeFile(`${baseline.path}.id`, id);
  store.writeFile(join(folder, "latest"), name);
  return baseline;
}

/** `undefined` where it was pruned, or a part of it is lost or damaged. */
export function loadBaseline(store: ObjectStore, path: string): Baseline | undefined {
  const id = readIfThere(`${path}.id`);
  const index = readIfThere(`${path}.index`);
  const bytes = id && index && nameOf(String(id), index) === basename(path) ? store.get(String(id)) : undefined;
  const baseline = bytes && baselineAt(path, JSON.parse(bytes.toString()) as Saved);
  return baseline && isWhole(baseline) ? baseline : undefined;
}

export function latestBaseline(store: ObjectStore, folder: string): Baseline | undefined {
  const name = String(readIfThere(join(folder, "latest")));
  return /^[\da-f]{16}$/.test(name) ? loadBaseline(store, join(folder, name)) : undefined;
}

/**
 * Whether the baseline's index and ignore file are still there. git would take a missing index for an empty one, and report
 * every file as new.
 */
export function isWhole({ index, ignoreFile, rules }: Baseline): boolean {
  const ignore = readIfThere(ignoreFile);
  return Boolean(fs.statSync(index, { throwIfNoEntry: false })?.size && ignore?.equals(Buffer.from(rules.ignore)));
}

function nameOf(id: string, index: Buffer): string {
  return sha1(id, index).slice(0, 16);
}

function baselineAt(path: string, { rules, repositories, files }: Saved): Baseline {
  return { path, index: `${path}.index`, ignoreFile: `${path}.ignore`, rules, repositories, files: new Map(files) };
}

async function listAll(disk: Disk, rules: IgnoreRules): Promise<{ paths: Set<string>; repositories: string[] }> {
  const { paths, repositories } = await disk.store.withScratch((scratch) => {
    const ignoreFile = join(scratch, "ignore");
    fs.writeFileSync(ignoreFile, rules.ignore);
    return listUnwatched(disk, { index: join(scratch, "index"), ignoreFile, rules });
  });
  const all = new Set([...paths, ...rules.tracked]);
  for (const folder of repositories) {
    const tracked = splitNames(await disk.store.git.ask(disk.dir, ["-C", `./${folder}`, "ls-files", "-z"]));
    for (const path of tracked.filter(isProjectPath)) all.add(folder + path);
  }
  return { paths: all, repositories };
}

function readIfThere(file: string): Buffer | undefined {
  return fs.existsSync(file) ? fs.readFileSync(file) : undefined;
}
