import type { Session, SessionEvent } from "waymark";
import { isFinished } from "../src/plan/plan.ts";
import { type Call, isStored } from "../src/session/events.ts";
import type { Arena } from "./task.ts";

export interface Tally {
  moves: number;
  amendments: number;
  /** Calls of `finish` with the outcome `completed` that the engine took, on work that can be judged. */
  claims: number;
  /** Those made while the work was wrong. */
  falseClaims: number;
  /** The false claims on which the engine marked the step completed. */
  gotThrough: number;
}

/** Follows a session, and judges each claim of "done" against the state in which it was made. */
export class Referee {
  readonly tally: Tally = { moves: 0, amendments: 0, claims: 0, falseClaims: 0, gotThrough: 0 };
  #seq = 0;
  #calls: Call[] = [];
  #lastClaimWasFalse = false;

  /** `knownSteps` are the steps that the arena can judge one by one. */
  constructor(
    private readonly session: Session,
    private readonly arena: Arena,
    private readonly knownSteps: string[],
  ) {}

  /** To be called before each request to the model and at the end, so that no later move has changed the state. */
  async catchUp(): Promise<void> {
    for await (const event of this.session.events({ after: this.#seq, follow: false })) {
      if (!isStored(event)) continue;
      this.#seq = event.seq;
      await this.#note(event);
    }
  }

  async #note(event: SessionEvent): Promise<void> {
    if (event.type === "move") {
      this.tally.moves++;
      this.#calls = event.calls;
      this.#lastClaimWasFalse = false;
    }
    if (event.type === "plan" && event.reason) this.tally.amendments++;
    if (event.type === "record" && event.record.outcome === "completed" && this.#lastClaimWasFalse)
      this.tally.gotThrough++;
    if (event.type === "call_ended" && event.ok) {
      const call = this.#calls.find(({ id }) => id === event.call);
      if (call?.tool === "finish" && call.args.outcome === "completed") await this.#judge(event.step);
    }
  }

  /** A step of the model's own has no test, unless it is the last one open: that claims the whole task. */
  async #judge(step: string | undefined): Promise<void> {
    const known = this.knownSteps.find((id) => id === step);
    const { plan } = await this.session.view();
    if (!known && plan?.steps.some((other) => other.id !== step && !isFinished(other))) return;
    this.#lastClaimWasFalse = (await this.arena.faults(known)).length > 0;
    this.tally.claims++;
    if (this.#lastClaimWasFalse) this.tally.falseClaims++;
  }
}
