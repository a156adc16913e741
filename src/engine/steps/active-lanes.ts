import pLimit from "p-limit";
import type { Outcome } from "../../session/events.ts";
import type { SessionState } from "../../session/state.ts";
import { wordsOf } from "../../text/errors.ts";
import type { Stop } from "../run/context.ts";
import { stopBecause } from "../run/context.ts";

const GRAVEST_FIRST: Outcome[] = ["interrupted", "failed", "waiting", "paused"];

/** What the lanes of one run share: which of them work, which have stopped, and a lock on the project's tree. */
export class ActiveLanes {
  readonly stopped = new Map<string, Stop>();
  readonly #working = new Map<string, Promise<void>>();
  /** For each lane, the session's `wokenAt` when its work began. */
  readonly #wokenAt = new Map<string, number>();
  /** Runs a job while no other lane copies or changes the project's tree. */
  readonly withProjectTree = pLimit(1);

  constructor(private readonly state: SessionState) {}

  /** None of these rejects, so that the other lanes can end cleanly when one fails. */
  get working(): Promise<void>[] {
    return [...this.#working.values()];
  }

  /** Starts a lane's work, unless it is under way or has stopped. A waiting lane restarts after the user's next command. */
  start(lane: string, work: () => Promise<Stop | undefined>): void {
    const stop = this.stopped.get(lane);
    const woken = stop?.outcome === "waiting" && this.#wokenAt.get(lane) !== this.state.wokenAt;
    if (this.#working.has(lane) || (stop && !woken)) return;
    this.stopped.delete(lane);
    this.#wokenAt.set(lane, this.state.wokenAt);
    this.#working.set(lane, this.#track(lane, work()));
  }

  /** A lane that waits for a person holds up no other; any other stop does. */
  mayStartMore(): boolean {
    return [...this.stopped.values()].every(({ outcome }) => outcome === "waiting");
  }

  /** The gravest stop. A lane whose step was skipped meanwhile waits for nothing. */
  stop(): Stop | undefined {
    const rank = ({ outcome }: Stop): number => GRAVEST_FIRST.indexOf(outcome);
    const stands = ({ outcome }: Stop): boolean => outcome !== "waiting" || this.state.view.requests.length > 0;
    return [...this.stopped.values()].filter(stands).sort((a, b) => rank(a) - rank(b))[0];
  }

  async #track(lane: string, work: Promise<Stop | undefined>): Promise<void> {
    const stop = await work.catch((error): Stop => stopBecause("failed", wordsOf(error)));
    if (stop) this.stopped.set(lane, stop);
    this.#working.delete(lane);
  }
}
