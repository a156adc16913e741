import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import type { ObjectStore } from "../store/object-store.ts";

const BEAT_MS = 2000;
/** Covers the time since the last beat, and a command's last writes as it is killed. */
const GRACE_MS = 10_000;

/** Records when a run was last alive, so that edits made after its crash are not attributed to its last command. */
export class Heartbeat {
  readonly id = randomUUID().slice(0, 8);
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly store: ObjectStore) {}

  start(): void {
    this.timer ??= setInterval(() => this.beat(), BEAT_MS).unref();
  }

  stop(): void {
    if (!this.timer) return;
    clearInterval(this.timer);
    fs.rmSync(fileOf(this.store.dir, this.id), { force: true });
  }

  /** The latest time at which the run with this id, which was alive at `since`, can have changed a file. */
  endOf(id: string, since: number): number {
    if (id === this.id) return Number.POSITIVE_INFINITY;
    const months = fs.readdirSync(this.store.home).map((month) => join(this.store.home, month));
    const beats = months.map((month) => fs.statSync(fileOf(month, id), { throwIfNoEntry: false })?.mtimeMs ?? 0);
    return Math.max(since, ...beats) + GRACE_MS;
  }

  private beat(): void {
    try {
      this.store.writeFile(fileOf(this.store.dir, this.id), "");
    } catch {
      // A missed beat only makes undo cover less, and the next snapshot says what is wrong with the disk.
    }
  }
}

function fileOf(month: string, id: string): string {
  return join(month, "alive", id);
}
