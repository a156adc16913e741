import { WaymarkError } from "../../text/errors.ts";
import type { Words } from "../../text/messages/index.ts";

const WATCH_MS = 250;

/** Says why no more may be changed, or nothing while all is well. */
export type Condition = () => Promise<Words | undefined> | Words | undefined;

/**
 * What must hold for a run or an undo to go on changing things: it has its leases, and the project's folder is there.
 * A condition that has failed once has failed for good.
 */
export class Fence {
  readonly #conditions: Condition[] = [];
  readonly #controller = new AbortController();
  readonly #timer = setInterval(() => this.#watch(), WATCH_MS);
  #watching?: Promise<unknown>;
  #reason: Words | undefined;

  /** Aborts soon after a condition fails, which ends the commands that are running. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get reason(): Words | undefined {
    return this.#reason;
  }

  require(condition: Condition): void {
    this.#conditions.push(condition);
  }

  /** Called just before each change. It throws unless every condition holds now. */
  async confirm(): Promise<void> {
    for (const condition of this.#conditions) {
      const reason = this.#reason ?? (await condition());
      if (reason === undefined) continue;
      this.#reason ??= reason;
      this.#controller.abort();
      throw new WaymarkError("refused", this.#reason);
    }
  }

  /** Stops the watching. Work that is still under way, such as a tool that ignored its signal, can change nothing. */
  close(): void {
    clearInterval(this.#timer);
    this.#conditions.unshift(() => "The run has ended.");
  }

  /** A store that cannot be read here also fails the next `confirm` that comes before a change. */
  #watch(): void {
    this.#watching ??= Promise.allSettled([this.confirm()]).then(() => (this.#watching = undefined));
  }
}
