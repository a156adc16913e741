import type { LiveEvent } from "../../session/events.ts";

const GATHER_MS = 50;

/** Gathers a worker's live events for a moment, so that a streamed reply does not cost a query for each word. */
export class LiveOutbox {
  #events: LiveEvent[] = [];
  #timer?: ReturnType<typeof setTimeout>;

  /** `send` is called when something has waited long enough, and is to `take` it. */
  constructor(private readonly send: () => unknown) {}

  add(event: LiveEvent): void {
    const last = this.#events.at(-1);
    const continues =
      event.type !== "status" && last?.type === event.type && last.step === event.step && !event.restart;
    if (continues) this.#events[this.#events.length - 1] = { ...last, text: last.text + event.text };
    else this.#events.push(event);
    this.#timer ??= setTimeout(this.send, GATHER_MS);
  }

  take(): LiveEvent[] {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#events.splice(0);
  }
}
