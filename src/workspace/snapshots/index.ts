import { join } from "node:path";
import type { Conflict, Mark } from "../../engine/ports.ts";
import type { FileChange } from "../../session/changes.ts";
import { gitPath } from "../git.ts";
import { explainingFullDisk } from "./errors.ts";
import type { Changes } from "./scan/compare.ts";
import { Disk } from "./scan/disk.ts";
import { alsoIgnoring, readIgnoreRules } from "./scan/ignore-rules.ts";
import { changesSince, mark } from "./scan/marks.ts";
import type { Snapshot } from "./scan/scan.ts";
import { Tree } from "./scan/tree.ts";
import { Git } from "./store/git.ts";
import { newCopyFolder, prune, removeFolder, sweepCopies } from "./store/housekeeping.ts";
import { ObjectStore } from "./store/object-store.ts";

export interface Copy {
  dir: string;
  /** What the project has and the copy lacks, as project paths. */
  ignored: string[];
  snapshots: Snapshots;
}

/** Opens a project's snapshots, and tidies the state folder in the background. `root` has no link in it. */
export function openSnapshots(options: { root: string; state: string; env: NodeJS.ProcessEnv }): Snapshots {
  const { root, state, env } = options;
  const closing = new AbortController();
  const store = new ObjectStore(state, root, new Git(gitPath({ root, env }), closing.signal));
  const tree = new Tree(new Disk(root, store), join(store.dir, "baselines"), () =>
    readIgnoreRules(store.git, root, state),
  );
  // Tidying that fails is tried again at the next open.
  const tidied = Promise.allSettled([sweepCopies(state), prune(state)]);
  return new Snapshots(tree, state, async () => {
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
    private readonly release: () => Promise<void>,
  ) {}

  /** Starts the first snapshot, which is the slow one. If it fails, the first `mark` will say why. */
  warm(): void {
    this.warmUp ??= this.tree.snapshot().catch(() => {});
  }

  mark(what: string[] | "tree"): Promise<Mark> {
    return explainingFullDisk(() => mark(this.tree, what));
  }

  changesSince(since: Mark): Promise<Changes> {
    return explainingFullDisk(() => changesSince(this.tree, since));
  }

  async rebase(changes: FileChange[]): Promise<{ changes: FileChange[]; conflicts: Conflict[] }> {
    const { rebaseChanges } = await import("./apply/rebase.ts");
    return explainingFullDisk(() => rebaseChanges(this.tree.disk, changes));
  }

  async write(changes: FileChange[]): Promise<void> {
    const { writeChanges } = await import("./apply/write.ts");
    return explainingFullDisk(() => writeChanges(this.tree.disk, changes));
  }

  async diff(changes: FileChange[]): Promise<string> {
    const { diff } = await import("./apply/diff.ts");
    return diff(this.tree.disk.store, changes);
  }

  /** A copy of the tree as it is now, in the state folder. Closing its snapshots removes it. */
  copy(): Promise<Copy> {
    const copy = explainingFullDisk(async () => {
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
  async close(): Promise<void> {
    this.tree.heartbeat.stop();
    await this.release();
    this.tree.disk.store.git.forget(this.tree.disk.dir);
    await this.copying;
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
    const tree = new Tree(copy, join(folder, "baselines"), async () => rules);
    // Waits for any snapshot under way, which would otherwise recreate the folder when it saves its baseline.
    const remove = (): Promise<void> => tree.idle().then(() => removeFolder(folder));
    return { dir, ignored, snapshots: new Snapshots(tree, this.state, remove) };
  }
}
