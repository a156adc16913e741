import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { hasCode } from "../errors.ts";
import type { Git, GitCall } from "./git.ts";
import { removeDamaged } from "./integrity.ts";

/** The files of a git repository that stores exact bytes. */
const SKELETON = {
  config: "[core]\nrepositoryformatversion = 0\nfilemode = true\ncompression = 1\nprotectNTFS = false\n",
  "info/attributes": "* -text -eol -filter -ident -working-tree-encoding\n",
  HEAD: "ref: refs/heads/none\n",
};

/** Looking at every object's size and time before each of many quick commands would slow them. */
const REPAIR_EVERY_MS = 1000;

type StoreCall = GitCall & { index: string };

export function snapshotsFolder(state: string): string {
  return join(state, "snapshots");
}

/** The folder of one project's snapshots. */
export function snapshotsHome(state: string, root: string): string {
  return join(snapshotsFolder(state), sha1(root).slice(0, 16));
}

export function sha1(...parts: (string | Buffer)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");
}

/**
 * A project's private git store: one repository for each month, so that pruning is removing a folder.
 * Files in it appear by rename and never change, so processes share it without locks and a kill leaves nothing to mend.
 */
export class ObjectStore {
  /** This month's repository, which takes all writes. */
  readonly dir: string;
  readonly month = new Date().toISOString().slice(0, "yyyy-mm".length);
  readonly home: string;
  private created = false;
  /** How often `repair` has found that objects were lost. What was read before then must be read again. */
  losses = 0;
  private repairing: Promise<void> | undefined;
  private repairDue = 0;

  constructor(
    state: string,
    root: string,
    readonly git: Git,
  ) {
    this.home = snapshotsHome(state, root);
    this.dir = join(this.home, this.month);
  }

  /** Keeps these bytes, and returns their id. */
  put(bytes: Buffer): string {
    const header = blobHeader(bytes);
    const id = sha1(header, bytes);
    const objects = join(this.dir, "objects");
    if (!readLoose(objects, id))
      this.writeFile(loosePath(objects, id), deflateSync(Buffer.concat([header, bytes]), { level: 1 }));
    return id;
  }

  /** Reads a loose object, as `put` writes them, without starting git. `readingContents` also finds packed ones. */
  get(id: string): Buffer | undefined {
    for (const objects of this.objectFolders()) {
      const bytes = readLoose(objects, id);
      if (bytes) return bytes;
    }
    return undefined;
  }

  /** Whether `put` has kept these bytes. */
  has(bytes: Buffer): boolean {
    return this.get(blobId(bytes)) !== undefined;
  }

  /** Removes this month's damaged objects, so that their bytes are stored again. */
  repair(): Promise<void> {
    this.create();
    if (performance.now() < this.repairDue) return Promise.resolve();
    this.repairing ??= removeDamaged(this.dir)
      .then((lost) => {
        this.losses += Number(lost);
        this.repairDue = performance.now() + REPAIR_EVERY_MS;
      })
      .finally(() => {
        this.repairing = undefined;
      });
    return this.repairing;
  }

  /** The folder of each month's repository. */
  months(): string[] {
    this.create();
    return fs.readdirSync(this.home).map((month) => join(this.home, month));
  }

  objectFolders(): string[] {
    return this.months().map((month) => join(month, "objects"));
  }

  /** Writes a file of the store whole or not at all. */
  writeFile(file: string, content: Buffer | string): void {
    this.create();
    fs.mkdirSync(dirname(file), { recursive: true });
    this.replace(file, content);
  }

  /** Calls `work` with an empty folder, and removes it afterwards. */
  async withScratch<T>(work: (scratch: string) => Promise<T>): Promise<T> {
    this.create();
    const scratch = fs.mkdtempSync(join(this.dir, "tmp", "scratch-"));
    try {
      return await work(scratch);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  /** Runs git on the store, with `cwd` as its working tree. */
  run(args: string[], call: StoreCall): Promise<Buffer> {
    return this.git.run(args, this.withStore(call));
  }

  /** As `run`, for a NUL-separated listing that is asked for again and again. */
  list(args: string[], call: StoreCall): Promise<Buffer> {
    return this.git.list(args, this.withStore(call));
  }

  private withStore({ index, ...call }: StoreCall): GitCall {
    this.create();
    return { ...call, env: { GIT_DIR: this.dir, GIT_WORK_TREE: call.cwd, GIT_INDEX_FILE: index } };
  }

  /** Each part is looked at: a copy of the state folder may lack the empty folders, and a file may be damaged. */
  private create(): void {
    if (this.created) return;
    for (const folder of ["objects/pack", "refs", "info", "tmp"])
      fs.mkdirSync(join(this.dir, folder), { recursive: true, mode: 0o700 });
    for (const [name, text] of Object.entries(SKELETON)) {
      const file = join(this.dir, name);
      if (!fs.existsSync(file) || fs.readFileSync(file, "utf8") !== text) this.replace(file, text);
    }
    this.created = true;
  }

  private replace(file: string, content: Buffer | string): void {
    const draft = join(this.dir, "tmp", randomUUID());
    try {
      fs.writeFileSync(draft, content, { mode: 0o600 });
      fs.renameSync(draft, file);
    } catch (error) {
      fs.rmSync(draft, { force: true });
      throw error;
    }
  }
}

export function blobId(bytes: Buffer): string {
  return sha1(blobHeader(bytes), bytes);
}

function blobHeader(bytes: Buffer): Buffer {
  return Buffer.from(`blob ${bytes.length}\0`);
}

function loosePath(objects: string, id: string): string {
  return join(objects, id.slice(0, 2), id.slice(2));
}

function readLoose(objects: string, id: string): Buffer | undefined {
  const file = loosePath(objects, id);
  if (!fs.existsSync(file)) return undefined;
  try {
    const object = inflateSync(fs.readFileSync(file));
    return object.subarray(object.indexOf(0) + 1);
  } catch (error) {
    // An object that a power cut left damaged is as good as missing.
    if (hasCode(error, "ENOENT", "ENOTDIR", "Z_BUF_ERROR", "Z_DATA_ERROR", "Z_NEED_DICT")) return undefined;
    throw error;
  }
}
