import { join } from "node:path";
import { joinNames, splitNames } from "../names.ts";
import { GitError } from "./git.ts";
import type { ObjectStore } from "./object-store.ts";

/**
 * Stores many regular files at once, as one git pack, and returns their ids by path. This is only an optimisation: the
 * caller reads any file that is missing from the result, which is empty if a file vanishes meanwhile.
 */
export function keepInBulk(store: ObjectStore, dir: string, paths: string[]): Promise<Map<string, string>> {
  return store.withScratch(async (scratch) => {
    await store.repair();
    const call = { cwd: dir, index: join(scratch, "index") };
    const config = (await packsInBulk(store, dir)) ? { "core.bigFileThreshold": "1" } : undefined;
    const ids = new Map<string, string>();
    try {
      await store.run(["update-index", "-z", "--add", "--remove", "--stdin"], {
        ...call,
        config,
        input: joinNames(paths),
      });
    } catch (error) {
      if (error instanceof GitError) return ids;
      throw error;
    }
    for (const line of splitNames(await store.run(["ls-files", "-z", "--stage"], call))) {
      const [, id, path] = /^100\d+ (\w+) 0\t(.*)$/s.exec(line) ?? [];
      if (id && path) ids.set(path, id);
    }
    return ids;
  });
}

/** Before 2.37, git would make a pack for each file. */
async function packsInBulk(store: ObjectStore, cwd: string): Promise<boolean> {
  const [, major, minor] = /(\d+)\.(\d+)/.exec(String(await store.git.run(["version"], { cwd }))) ?? [];
  return Number(major) > 2 || Number(minor) >= 37;
}
