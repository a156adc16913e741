import type { ProofTools } from "../../engine/ports.ts";
import type { Shell } from "../shell/index.ts";
import type { Snapshots } from "../snapshots/index.ts";
import { foldersAbove } from "../snapshots/names.ts";
import { lstat } from "../snapshots/scan/disk.ts";
import { filesSince } from "./build-output.ts";
import { checkOnCopy } from "./copy.ts";
import { separate } from "./separate.ts";
import { withNewSkips } from "./skips.ts";

/** See `ProofTools` for the contracts. */
export function proofTools(shell: Shell, snapshots: Snapshots): ProofTools {
  const { disk } = snapshots;
  return {
    checkOnCopy: (command, options) => checkOnCopy(shell, disk, command, options),
    separate: (changes, hints) => separate(disk, changes, hints),
    withNewSkips: (changes) => withNewSkips(disk.store, changes),
    ignoredSince: async (time) => filesSince(disk.dir, await snapshots.ignored(), time),
    async ignoredAmong(paths) {
      const ignored = new Set(await snapshots.ignored());
      return paths.filter((path) => [...foldersAbove(path), path].some((part) => ignored.has(part)));
    },
    exists: (path) => lstat(disk.dir, path) !== undefined,
  };
}
