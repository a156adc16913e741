import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import type { FileChange } from "../../../session/changes.ts";
import { isUnkept, partsOf } from "../versions.ts";
import { forgetObjects, noteObjects } from "./integrity.ts";
import { type ObjectStore, sha1 } from "./object-store.ts";

// Each version of a file is first stored whole. When a run ends, the versions of a file that took much room go into one
// git pack for that file, as differences. There is no lock. A pack gets a new name and is on the disk before anything
// that it replaces is removed, so after a kill, or beside another process, an object may be there twice but never less.

const PACK_FROM_BYTES = 512 * 1024;

/** Gathers the versions that a run's changes stored, and packs them. */
export class Packer {
  /** Ids, by path. */
  private readonly versions = new Map<string, Set<string>>();

  constructor(private readonly store: ObjectStore) {}

  note(changes: FileChange[]): void {
    for (const { path, before, after } of changes) {
      if (!before || !after || isUnkept(before) || isUnkept(after)) continue;
      this.versions.set(
        path,
        (this.versions.get(path) ?? new Set<string>()).add(partsOf(before).id).add(partsOf(after).id),
      );
    }
  }

  async pack(): Promise<void> {
    for (const [path, ids] of this.versions) await packFile(this.store, path, [...ids]);
  }
}

async function packFile(store: ObjectStore, path: string, ids: string[]): Promise<void> {
  const objects = join(store.dir, "objects");
  const sizeOf = (id: string): number =>
    fs.statSync(join(objects, looseName(id)), { throwIfNoEntry: false })?.size ?? 0;
  const loose = ids.filter((id) => sizeOf(id) > 0);
  if (loose.reduce((sum, id) => sum + sizeOf(id), 0) < PACK_FROM_BYTES) return;
  const prefix = `pack-${sha1(path).slice(0, 16)}_`;
  const indexes = fs
    .readdirSync(join(objects, "pack"))
    .filter((name) => name.startsWith(prefix) && name.endsWith(".idx"));
  if (loose.length + indexes.length < 2) return;

  await store.withScratch(async (scratch) => {
    const git = async (args: string[], input: Buffer): Promise<string> =>
      String(await store.run(args, { cwd: scratch, index: join(scratch, "index"), input }));
    const all = new Set(loose);
    for (const index of indexes) {
      const listing = await git(["show-index"], fs.readFileSync(join(objects, "pack", index)));
      for (const [id] of listing.matchAll(/\b[\da-f]{40}\b/g)) all.add(id);
    }
    const options = ["--quiet", "--delta-base-offset", "--window=4", "--window-memory=256m"];
    const hash = await git(["pack-objects", ...options, join(scratch, "new")], Buffer.from(`${[...all].join("\n")}\n`));
    const name = prefix + randomBytes(8).toString("hex");
    // git finds a pack by its index, so that comes last, and goes first.
    for (const ending of ["pack", "idx"]) {
      const made = join(scratch, `new-${hash.trim()}.${ending}`);
      flush(made);
      fs.renameSync(made, join(objects, "pack", `${name}.${ending}`));
    }
    flush(join(objects, "pack"));
  });

  const packs = indexes.flatMap((index) => [`pack/${index}`, `pack/${index.replace(/idx$/, "pack")}`]);
  const replaced = [...loose.map(looseName), ...packs];
  noteObjects(store.dir);
  forgetObjects(store.dir, replaced);
  for (const name of replaced) fs.rmSync(join(objects, name), { force: true });
}

function looseName(id: string): string {
  return `${id.slice(0, 2)}/${id.slice(2)}`;
}

function flush(path: string): void {
  const descriptor = fs.openSync(path, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
