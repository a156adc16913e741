import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { noteObjects } from "../store/integrity.ts";
import { type Baseline, isWhole, latestBaseline, takeBaseline } from "./baseline.ts";
import type { Disk } from "./disk.ts";
import { Heartbeat } from "./heartbeat.ts";
import { type IgnoreRules, isIgnoreFile } from "./ignore-rules.ts";
import { type Scan, type Snapshot, scan } from "./scan.ts";

/** A new baseline is taken once it would save each scan from examining more than this many paths. */
const MAX_AVOIDABLE = 200;

/** Takes snapshots of one folder, and renews their baseline when it has gone stale. */
export class Tree {
  readonly heartbeat: Heartbeat;
  /** The id of the latest mark of files, under which a file tool announces its write. */
  filesMark = "";
  private latest: Baseline | undefined;
  private losses: number;
  private rules: IgnoreRules | undefined;
  private readonly inTurn = pLimit(1);

  constructor(
    readonly disk: Disk,
    /** Where its baselines are saved. */
    private readonly folder: string,
    private readonly readRules: () => Promise<IgnoreRules>,
    readonly guard: () => Promise<void>,
    readonly isCopy = false,
  ) {
    this.losses = disk.store.losses;
    this.heartbeat = new Heartbeat(disk.store, guard);
  }

  /** The baseline in use, which spares loading it again. */
  get baseline(): Baseline | undefined {
    return this.latest;
  }

  /** Called before a change. A copy needs no heartbeat, since it does not outlive its run. */
  begin(): void {
    if (!this.isCopy) this.heartbeat.start();
  }

  /** Calls are queued, so that only one of them takes a baseline. */
  snapshot(): Promise<Snapshot> {
    return this.inTurn(() => this.take());
  }

  /** Resolves once no snapshot is under way. */
  async idle(): Promise<void> {
    await this.inTurn(() => {});
  }

  private async forgetWhatIsLost(): Promise<void> {
    const { store } = this.disk;
    await store.repair();
    if (store.losses === this.losses) return;
    this.losses = store.losses;
    this.latest = undefined;
    this.disk.forget();
  }

  private async take(): Promise<Snapshot> {
    this.rules ??= await this.readRules();
    await this.forgetWhatIsLost();
    if (!this.isCopy) this.latest ??= latestBaseline(this.disk.store, this.folder);
    if (this.latest && isWhole(this.latest) && isDeepStrictEqual(this.latest.rules, this.rules)) {
      const found = await scan(this.disk, this.latest);
      if (!isStale(found)) return found;
      this.rules = await this.readRules();
    }
    const time = Date.now();
    this.latest = await takeBaseline(this.disk, this.folder, this.rules, this.latest?.files);
    if (!this.isCopy) noteObjects(this.disk.store.dir);
    return { baseline: this.latest, drift: new Map(), time };
  }
}

/** A baseline from before an ignore file changed may watch files that are ignored now. */
function isStale({ drift, avoidable }: Scan): boolean {
  return avoidable > MAX_AVOIDABLE || [...drift.keys()].some(isIgnoreFile);
}
