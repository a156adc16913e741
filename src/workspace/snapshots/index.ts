import { join } from "node:path";
import type { Changes, Conflict, Mark } from "../../engine/ports.ts";
import type { FileChange, Patch } from "../../session/changes.ts";
import { gitPath } from "../git.ts";
import { explainingFullDisk } from "./errors.ts";
import { Disk } from "./scan/disk.ts";
import { alsoIgnoring, type IgnoreRules, readIgnoreRules } from "./scan/ignore-rules.ts";
import { changesSince, mark } from "./scan/marks.ts";
import type { Snapshot } from "./scan/scan.ts";
import { Tree } from "./scan/tree.ts";
import { Git } from "./store/git.ts";
import { newCopyFolder, prune, removeFolder, sweepCopies } from "./store/housekeeping.ts";
import { ObjectStore } from "./store/object-store.ts";
import { Packer } from "./store/packing.ts";

export interface Copy {
  dir: string;
  /** What the project has and the copy lacks, as project paths. */
  ignored: string[];
  snapshots: Snapshots;
}

export interface SnapshotOptions {
  root: string;
  state: string;
  env: NodeJS.ProcessEnv;
  /** Throws where the run may change nothing more. */
  guard?(): Promise<void>;
}

/** Opens a project's snapshots, and tidies the state folder in the background. `root` has no link in it. */
export function openSnapshots(options: SnapshotOptions): Snapshots {
  const { root, state, env, guard = async () => {} } = options;
  const closing = new AbortController();
  const store = new ObjectStore(state, root, new Git(gitPath({ root, env }), closing.signal));
  const readRules = (): Promise<IgnoreRules> => readIgnoreRules(store.git, root, state);
  const tree = new Tree(new Disk(root, store), join(store.dir, "baselines"), readRules, guard);
  // Tidying that fails is tried again at the next open.
  const tidied = Promise.allSettled([sweepCopies(state), prune(state)]);
  return new Snapshots(tree, state, new Packer(store), async () => {
    closing.abort();
    await tidied;
  });
}

/**
 * Implements the snapshot methods of the `Workspace` port, for the project or for one copy. The port documents them.
 */
export class Snapshots {
  private warmUp: Promise<unknown> | undefined;
  private copying = Promise.resolve();

  constructor(
    private readonly tree: Tree,
    private readonly state: string,
    private readonly packer: Packer,
    private readonly release: () => Promise<void>,
  ) {}

  get disk(): Disk {
    return this.tree.disk;
  }

  /** The project's ignored files and folders, as project paths. */
  async ignored(): Promise<string[]> {
    const { ignoredPaths } = await import("./apply/copies.ts");
    return ignoredPaths(this.tree.disk, await this.tree.snapshot());
  }

  /** Starts the first snapshot, which is the slow one. If it fails, the first `mark` will say why. */
  warm(): void {
    this.warmUp ??= this.tree.snapshot().catch(() => {});
  }

  mark(what: string[] | "tree"): Promise<Mark> {
    return this.guarded(() => mark(this.tree, what));
  }

  /** Notes what a file tool is about to write, so that after a crash its change can be told from the user's. */
  announce(path: string, bytes: Uint8Array): Promise<void> {
    return this.guarded(async () => {
      const { disk, heartbeat, filesMark, isCopy } = this.tree;
      if (!isCopy) heartbeat.announce({ mark: filesMark, path, id: disk.store.put(Buffer.from(bytes)) });
    });
  }

  async changesSince(since: Mark): Promise<Changes> {
    const found = await this.guarded(() => changesSince(this.tree, since));
    this.packer.note(found.changes);
    return found;
  }

  async rebase(changes: FileChange[]): Promise<{ changes: FileChange[]; conflicts: Conflict[] }> {
    const { rebaseChanges } = await import("./apply/rebase.ts");
    return explainingFullDisk(() => rebaseChanges(this.tree.disk, changes));
  }

  async replay(version: string | null, changes: FileChange[]): Promise<string | null | undefined> {
    const { replayChanges } = await import("./apply/rebase.ts");
    return explainingFullDisk(() => replayChanges(this.tree.disk.store, version, changes));
  }

  async write(changes: FileChange[]): Promise<void> {
    const { writeChanges } = await import("./apply/write.ts");
    return this.guarded(() => {
      this.tree.begin();
      return writeChanges(this.tree.disk, changes, this.tree.guard);
    });
  }

  async diff(changes: FileChange[]): Promise<string> {
    const { diff } = await import("./apply/diff.ts");
    return diff(this.tree.disk.store, changes);
  }

  async patch(changes: FileChange[]): Promise<Patch> {
    const { patch } = await import("./apply/patch.ts");
    return patch(this.tree.disk.store, changes);
  }

  /** A copy of the tree as it is now, in the state folder. Closing its snapshots removes it. */
  copy(): Promise<Copy> {
    const copy = this.guarded(async () => {
      const snapshot = await this.tree.snapshot();
      const folder = newCopyFolder(this.state);
      try {
        return await this.copyInto(folder, snapshot);
      } catch (error) {
        await removeFolder(folder);
        throw error;
      }
    });
    this.copying = Promise.allSettled([this.copying, copy]).then(() => {});
    return copy;
  }

  /** A snapshot or a copy of the project that is under way is cut short, and the copy is removed. */
  async close({ pack = false } = {}): Promise<void> {
    this.tree.heartbeat.stop();
    // Packing that fails only leaves the versions as they were stored.
    if (pack) await this.packer.pack().catch(() => {});
    await this.release();
    this.tree.disk.store.git.forget(this.tree.disk.dir);
    await this.copying;
  }

  private async guarded<T>(work: () => Promise<T>): Promise<T> {
    await this.tree.guard();
    return explainingFullDisk(work);
  }

  private async copyInto(folder: string, snapshot: Snapshot): Promise<Copy> {
    const { checkOut, ignoredPaths } = await import("./apply/copies.ts");
    const { disk } = this.tree;
    const dir = join(folder, "tree");
    const copy = await checkOut(disk, snapshot, dir);
    const ignored = await ignoredPaths(disk, snapshot);
    // These paths are ignored explicitly: the sandbox makes mount points for them in the copy, and the ignore file that
    // hid them may itself be ignored, and so missing from the copy.
    const rules = alsoIgnoring(snapshot.baseline.rules, ignored);
    const tree = new Tree(copy, join(folder, "baselines"), async () => rules, this.tree.guard, true);
    // Waits for any snapshot under way, which would otherwise recreate the folder when it saves its baseline.
    const remove = (): Promise<void> => tree.idle().then(() => removeFolder(folder));
    return { dir, ignored, snapshots: new Snapshots(tree, this.state, this.packer, remove) };
  }
}
