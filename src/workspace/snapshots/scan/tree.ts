import { isDeepStrictEqual } from "node:util";
import { type Baseline, isWhole, latestBaseline, takeBaseline } from "./baseline.ts";
import type { Disk } from "./disk.ts";
import { Heartbeat } from "./heartbeat.ts";
import { isIgnoreFile, type Rules } from "./ignore-rules.ts";
import { type Scan, type Snapshot, scan } from "./scan.ts";

/** Past this many avoidable looks in a scan, a new baseline pays for itself. */
const MAX_AVOIDABLE = 200;

/** Takes snapshots of one folder, and renews their baseline when it has gone stale. */
export class Tree {
  readonly heartbeat: Heartbeat;
  private latest: Baseline | undefined;
  private rules: Rules | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly disk: Disk,
    /** Where its baselines are saved. */
    private readonly folder: string,
    private readonly readRules: () => Promise<Rules>,
  ) {
    this.heartbeat = new Heartbeat(disk.store);
  }

  /** The baseline in use, which spares loading it again. */
  get baseline(): Baseline | undefined {
    return this.latest;
  }

  /** Calls take turns, so that only one of them pays for a baseline. */
  snapshot(): Promise<Snapshot> {
    const snapshot = this.queue.then(() => this.take());
    this.queue = snapshot.catch(() => {});
    return snapshot;
  }

  /** Resolves once no snapshot is under way. */
  async idle(): Promise<void> {
    await this.queue;
  }

  private async take(): Promise<Snapshot> {
    this.rules ??= await this.readRules();
    this.latest ??= latestBaseline(this.disk.store, this.folder);
    if (this.latest && isWhole(this.latest) && isDeepStrictEqual(this.latest.rules, this.rules)) {
      const found = await scan(this.disk, this.latest);
      if (!isStale(found)) return found;
      this.rules = await this.readRules();
    }
    const time = Date.now();
    this.latest = await takeBaseline(this.disk, this.folder, this.rules, this.latest?.files);
    return { baseline: this.latest, drift: new Map(), time };
  }
}

/** A baseline from before an ignore file changed may watch files that are ignored now. */
function isStale({ drift, avoidable }: Scan): boolean {
  return avoidable > MAX_AVOIDABLE || [...drift.keys()].some(isIgnoreFile);
}
