import { setImmediate as nextTurn } from "node:timers/promises";
import { entriesOf } from "../shell/paths.ts";
import { lstat } from "../snapshots/scan/disk.ts";

/** What test runners write as they go. They check it against the sources, or never read it, so it cannot mislead a check. */
const CACHES =
  /(^|\/)(\.git|__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.nyc_output|coverage|htmlcov|\.coverage[^/]*|\.eslintcache|node_modules\/\.(cache|vite[^/]*)|[^/]*\.log)$/;
const ENTRIES_AT_A_TIME = 2000;

/** The files at and under these paths of `dir`, but for caches. It follows no link. */
function* filesUnder(dir: string, paths: string[]): Generator<string> {
  for (const path of paths) {
    if (CACHES.test(path)) continue;
    if (!lstat(dir, path)?.isDirectory()) yield path;
    else
      yield* filesUnder(
        dir,
        entriesOf(`${dir}/${path}`).map(({ name }) => `${path}/${name}`),
      );
  }
}

/** Those files under the paths that were written at or after `time`. */
export async function filesSince(dir: string, paths: string[], time: number): Promise<string[]> {
  const found: string[] = [];
  let seen = 0;
  for (const path of filesUnder(dir, paths)) {
    if ((lstat(dir, path)?.ctimeMs ?? 0) >= time) found.push(path);
    if (++seen % ENTRIES_AT_A_TIME === 0) await nextTurn();
  }
  return found;
}

/** Whether an overlay's upper folder has any file besides caches and those that Waymark put there. */
export function holdsBuildOutput(upper: string, own: Set<string>): boolean {
  const top = entriesOf(upper).map(({ name }) => name);
  for (const path of filesUnder(upper, top)) if (!own.has(path)) return true;
  return false;
}
