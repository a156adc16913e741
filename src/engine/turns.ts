import { messageOf } from "../session/errors.ts";
import type { Outcome } from "../session/events.ts";
import type { Stop } from "./run.ts";

const GRAVEST_FIRST: Outcome[] = ["interrupted", "failed", "waiting", "paused"];

/** What the lanes of one run share: which of them have stopped, and whose turn it is at the project's own tree. */
export class Turns {
  readonly stopped = new Map<string, Stop>();
  #tree: Promise<unknown> = Promise.resolve();

  /** Notes how a lane's work ends. It never rejects, so that one lane's fault leaves the others to end in order. */
  async track(lane: string, work: Promise<Stop | undefined>): Promise<void> {
    const stop = await work.catch((error): Stop => ({ outcome: "failed", reason: messageOf(error) }));
    if (stop) this.stopped.set(lane, stop);
  }

  /** A lane that waits for a person holds up no other; any other stop does. */
  mayStartMore(): boolean {
    return [...this.stopped.values()].every(({ outcome }) => outcome === "waiting");
  }

  wakeWaiting(): void {
    for (const [lane, { outcome }] of this.stopped) if (outcome === "waiting") this.stopped.delete(lane);
  }

  stop(): Stop | undefined {
    const rank = ({ outcome }: Stop): number => GRAVEST_FIRST.indexOf(outcome);
    return [...this.stopped.values()].sort((a, b) => rank(a) - rank(b))[0];
  }

  /** Runs `job` while no other lane copies or changes the project's tree. */
  atTree<T>(job: () => Promise<T>): Promise<T> {
    const done = this.#tree.then(job);
    this.#tree = done.catch(() => {});
    return done;
  }
}
