import { isLink } from "../versions.ts";
import type { Baseline } from "./baseline.ts";
import type { Disk, Reading } from "./disk.ts";
import { listUnwatched } from "./listing.ts";
import { isSettled } from "./watchlist.ts";

/** The tree at one moment. */
export interface Snapshot {
  baseline: Baseline;
  /** The files that differ from the baseline; `null` for one that is gone. */
  drift: ReadonlyMap<string, Reading | null>;
  time: number;
}

export interface Scan extends Snapshot {
  /** How many of the paths that this scan examined could be skipped with a new baseline. */
  avoidable: number;
}

/** Finds how the tree differs from a baseline. `also` are looked at even if they have become ignored. */
export async function scan(disk: Disk, baseline: Baseline, also: Iterable<string> = []): Promise<Scan> {
  const time = Date.now();
  const suspects = new Set([...(await listUnwatched(disk, baseline)).paths, ...also]);
  const found = await disk.read(suspects, baseline.files);
  const drift = new Map<string, Reading | null>();
  for (const path of suspects) if (baseline.files.has(path)) drift.set(path, null);
  for (const { path, status, reading } of found) {
    const was = baseline.files.get(path);
    if (was?.version === reading.version && was.inode === reading.inode) drift.delete(path);
    else drift.set(path, reading);
    // git looks through a link that has taken a folder's place, and may find the same files there.
    if (!was && isLink(Number(status.mode))) for (const gone of filesUnder(baseline, path)) drift.set(gone, null);
  }
  const fresh = found.filter(({ status }) => !isSettled(status, time)).length;
  return { baseline, drift, time, avoidable: suspects.size - fresh };
}

export function readingIn({ baseline, drift }: Snapshot, path: string): Reading | undefined {
  return (drift.has(path) ? drift.get(path) : baseline.files.get(path)) ?? undefined;
}

export function filesIn({ baseline, drift }: Snapshot): Map<string, Reading> {
  const files = new Map(baseline.files);
  for (const [path, reading] of drift) {
    if (reading) files.set(path, reading);
    else files.delete(path);
  }
  return files;
}

function filesUnder(baseline: Baseline, folder: string): string[] {
  const prefix = `${folder}/`;
  return [...baseline.files.keys()].filter((path) => path.startsWith(prefix));
}
