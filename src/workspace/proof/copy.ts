import fs from "node:fs";
import type { ProofTools, ThrowAwayOptions } from "../../engine/ports.ts";
import type { FileChange } from "../../session/changes.ts";
import type { Shell } from "../shell/index.ts";
import { writeChanges } from "../snapshots/apply/write.ts";
import { foldersAbove, onDisk } from "../snapshots/names.ts";
import { Disk, lstat } from "../snapshots/scan/disk.ts";
import { holdsBuildOutput } from "./build-output.ts";

/** The copy is an overlay on the project: it costs only what is changed in it, and builds in it stay incremental. */
export async function checkOnCopy(
  shell: Shell,
  project: Disk,
  command: string,
  options: ThrowAwayOptions,
): ReturnType<ProofTools["checkOnCopy"]> {
  const { changes, without = [] } = options;
  let built = false;
  const run = await shell.checkOnOverlay(command, options, {
    async before(merged) {
      for (const path of without) remove(merged, path);
      await writeChanges(new Disk(merged, project.store), changes, async () => {});
      for (const change of changes) dateAfter(project.dir, merged, change);
    },
    after(upper) {
      built = holdsBuildOutput(upper, new Set([...changes.map(({ path }) => path), ...without]));
    },
  });
  return { ...run, built };
}

/** A link on the way would lead out of the overlay, to the real file. */
function remove(dir: string, path: string): void {
  if (foldersAbove(path).every((folder) => lstat(dir, folder)?.isDirectory()))
    fs.rmSync(onDisk(dir, path), { force: true });
}

/** Python takes its bytecode for current if the source has the same size and the same whole second, so that must differ. */
function dateAfter(project: string, copy: string, { path, after }: FileChange): void {
  const replaced = after === null ? undefined : lstat(project, path);
  if (!replaced) return;
  const time = new Date(Math.max(Date.now(), (Math.floor(Number(replaced.mtimeMs) / 1000) + 1) * 1000));
  fs.lutimesSync(onDisk(copy, path), time, time);
}
