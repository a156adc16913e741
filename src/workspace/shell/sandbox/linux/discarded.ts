import { ignoredByGit } from "../../../git.ts";
import { entriesOf } from "../../paths.ts";
import type { Discarded, ShellConfig } from "../sandbox.ts";

const MAX_READ = 10_000;
const MAX_LISTED = 20;
/** Caches that count as ignored in any project: many ignore themselves, with a file that is thrown away too. */
const CACHES = /(^|\/)(node_modules|__pycache__|\.\w+_cache|\.hypothesis)\//;

/** Reads the upper folder of an overlay, shallow paths first. The kernel notes a deletion there as a character device. */
export function discardedIn(upper: string): Discarded {
  const written: string[] = [];
  const deleted: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    const entries = entriesOf(`${upper}/${folder}`);
    if (entries.length === 0 && folder !== "") written.push(folder);
    for (const entry of entries) {
      if (written.length + deleted.length >= MAX_READ) return { written, deleted, more: true };
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else (entry.isCharacterDevice() ? deleted : written).push(folder + entry.name);
    }
  }
  return { written, deleted, more: false };
}

/** What is worth telling: the first few paths, and only a count of those that the project ignores. */
export async function summarised(all: Discarded, config: ShellConfig): Promise<Discarded> {
  const unknown = [...all.written, ...all.deleted].filter((path) => !CACHES.test(path));
  const ignored = await ignoredByGit(config, unknown);
  const matters = (path: string): boolean => !CACHES.test(path) && !ignored.has(path);
  const [written, deleted] = [all.written.filter(matters), all.deleted.filter(matters)];
  return {
    written: written.slice(0, MAX_LISTED),
    deleted: deleted.slice(0, MAX_LISTED),
    ignored: all.written.length + all.deleted.length - written.length - deleted.length,
    more: all.more || Math.max(written.length, deleted.length) > MAX_LISTED,
  };
}
