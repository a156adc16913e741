import type { SessionLog } from "../../engine/run/session-log.ts";
import type { AgentEvent } from "../../session/events.ts";
import { toPublic } from "../../session/log.ts";

/** A session's public events from now on, kept until they are read. It has one reader. */
export class EventBuffer {
  #waiting: AgentEvent[] = [];
  #wake?: () => void;
  #ended = false;
  readonly #unsubscribe: () => void;

  constructor(log: SessionLog, observe?: (event: AgentEvent) => void) {
    this.#unsubscribe = log.subscribe((raw) => {
      const event = "seq" in raw ? toPublic(raw) : raw;
      if (!event) return;
      observe?.(event);
      this.#waiting.push(event);
      this.#wake?.();
    });
  }

  /** What has gathered can still be read. */
  end(): void {
    this.#unsubscribe();
    this.#ended = true;
    this.#wake?.();
  }

  async *read(): AsyncGenerator<AgentEvent> {
    while (!this.#ended || this.#waiting.length > 0) {
      if (this.#waiting.length === 0) await new Promise<void>((resolve) => (this.#wake = resolve));
      const events = this.#waiting;
      this.#waiting = [];
      yield* events;
    }
  }
}
