import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { parseJson } from "../../../text/json.ts";
import type { ObjectStore } from "../store/object-store.ts";

const BEAT_MS = 500;
/** Covers the time since the last beat, and a command's last writes as it is killed. */
const GRACE_MS = 2500;

/** The write that a file tool was about to make. `id` is that of the new bytes in the store. */
export interface Intent {
  mark: string;
  path: string;
  id: string;
}

/**
 * What a run leaves in the store so that, however it ends, edits made afterwards are not taken for its own: when it
 * began, when it was last alive, and what its file tool was about to write.
 */
export class Heartbeat {
  readonly id = randomUUID().slice(0, 8);
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly store: ObjectStore,
    private readonly guard: () => Promise<void>,
  ) {}

  /** Called before the run changes any file. */
  start(): void {
    if (this.timer) return;
    for (const kind of ["begun", "alive"]) this.store.writeFile(join(this.store.dir, kind, this.id), "");
    // A missed beat only makes more changes count as `later`, which the user is told of.
    this.timer = setInterval(() => this.beat().catch(() => {}), BEAT_MS).unref();
  }

  /** The files stay: a run that ends on a full disk may have changes that it could not record. */
  stop(): void {
    clearInterval(this.timer);
  }

  announce(intent: Intent): void {
    this.store.writeFile(join(this.store.dir, "intents", this.id), JSON.stringify(intent));
  }

  /** The latest intent of the run with this id. */
  intentOf(id: string): Intent | undefined {
    const file = this.folders("intents")
      .map((folder) => join(folder, id))
      .find((path) => fs.existsSync(path));
    return file ? (parseJson(fs.readFileSync(file, "utf8")) as Intent | undefined) : undefined;
  }

  /** The latest time at which the run with this id, which was alive at `since`, can have changed a file. */
  endOf(id: string, since: number): number {
    if (id === this.id) return Number.POSITIVE_INFINITY;
    const alive = Math.max(since, ...this.folders("alive").map((folder) => timeOf(join(folder, id))));
    const others = this.folders("begun").flatMap((folder) =>
      fs.readdirSync(folder).flatMap((run) => (run === id ? [] : timeOf(join(folder, run)))),
    );
    // A file system's clock is coarse, so a file that was written in the tick in which another run began is that run's.
    return others.reduce((end, begun) => (begun > alive ? Math.min(end, begun - 1) : end), alive + GRACE_MS);
  }

  /** Setting a time takes no space, so it works on a full disk. */
  private async beat(): Promise<void> {
    await this.guard();
    const now = new Date();
    fs.utimesSync(join(this.store.dir, "alive", this.id), now, now);
  }

  private folders(kind: string): string[] {
    return this.store
      .months()
      .map((month) => join(month, kind))
      .filter((folder) => fs.existsSync(folder));
  }
}

function timeOf(file: string): number {
  return Math.floor(fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}
