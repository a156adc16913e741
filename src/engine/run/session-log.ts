import pLimit from "p-limit";
import type { LiveEvent } from "../../session/events.ts";
import { fold } from "../../session/fold/fold.ts";
import type { LogEvent, NewEvent } from "../../session/log.ts";
import { emptyState, type SessionState } from "../../session/state.ts";
import { type SessionSummary, summarize } from "../../session/summary.ts";
import type { Store } from "../store-port.ts";

type Listener = (event: LogEvent | LiveEvent) => void;
type Piece = Extract<LiveEvent, { type: "text" | "thought" }>;

export function isPiece(event: LogEvent | LiveEvent | undefined): event is Piece {
  return event?.type === "text" || event?.type === "thought";
}

const POLL_MS = 100;
const LISTING_PRECISION_MS = 5000;

/** One session's log and the state folded from it, kept up with what any process appends. */
export class SessionLog {
  readonly state: SessionState = emptyState();
  readonly #listeners = new Set<Listener>();
  readonly #inTurn = pLimit(1);
  #poll?: ReturnType<typeof setInterval>;
  #listed?: SessionSummary;
  #streamed: Piece[] = [];

  constructor(
    readonly id: string,
    readonly store: Store,
    readonly now: () => number,
  ) {}

  refresh(): Promise<void> {
    return this.#inTurn(() => this.#catchUp());
  }

  /**
   * Appends what `build` makes of the latest state. If another process got in first, `build` is called again, so it
   * must have no side effect. A `command` id that is already in the log makes this do nothing.
   */
  commit(build: NewEvent[] | ((state: SessionState) => NewEvent[]), command?: string): Promise<void> {
    return this.#inTurn(async () => {
      for (;;) {
        if (command !== undefined && this.state.commands.has(command)) return;
        const added = Array.isArray(build) ? build : build(this.state);
        if (added.length === 0) return;
        const { seq } = this.state;
        const at = this.now();
        const events = added.map((event, index): LogEvent => ({ ...event, seq: seq + index + 1, at, command }));
        if (await this.store.append(this.id, seq, events)) return this.#stored(events, at);
        await this.#catchUp();
      }
    });
  }

  /** While anyone listens, the log is polled for what other processes append. The state is current in each call. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    // A failed poll is tried again; a lasting failure shows at the next append.
    this.#poll ??= setInterval(() => this.refresh().catch(() => {}), POLL_MS);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size > 0) return;
      clearInterval(this.#poll);
      this.#poll = undefined;
    };
  }

  /** The replies and thoughts that are under way in this process, each as one piece that starts it afresh. */
  streamed(): Piece[] {
    return this.#streamed.flatMap((piece) => (piece.text ? { ...piece } : []));
  }

  live(event: LiveEvent): void {
    if (isPiece(event)) {
      const before = this.#streamed.find(({ type, step }) => type === event.type && step === event.step);
      if (before) before.text = (event.restart ? "" : before.text) + event.text;
      else this.#streamed.push({ ...event, restart: true });
    }
    for (const listener of this.#listeners) listener(event);
  }

  /** Resolves once the condition holds or the signal aborts. The condition may also depend on things beside the log. */
  until(condition: (state: SessionState) => boolean, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const test = (): void => {
        if (!signal?.aborted && !condition(this.state)) return;
        unsubscribe();
        clearInterval(timer);
        signal?.removeEventListener("abort", test);
        resolve();
      };
      const unsubscribe = this.subscribe(test);
      const timer = setInterval(test, POLL_MS);
      signal?.addEventListener("abort", test);
      test();
    });
  }

  async #catchUp(): Promise<void> {
    for (;;) {
      const page = await this.store.read(this.id, this.state.seq);
      if (page.length === 0) return;
      this.#apply(page);
    }
  }

  async #stored(events: LogEvent[], at: number): Promise<void> {
    const before = this.state.view;
    this.#apply(events);
    const { view, seq } = this.state;
    const same = (["title", "mode", "running", "plan", "requests"] as const).every(
      (part) => view[part] === before[part],
    );
    if (same && this.#listed && at - this.#listed.updated < LISTING_PRECISION_MS) return;
    this.#listed = summarize(this.id, view, at);
    await this.store.summarize(this.#listed, seq);
  }

  #apply(events: LogEvent[]): void {
    for (const event of events) {
      fold(this.state, event);
      if (event.type === "move") this.#streamed = this.#streamed.filter(({ step }) => step !== event.step);
      if (event.type === "run_ended") this.#streamed = [];
      for (const listener of [...this.#listeners]) listener(event);
    }
  }
}
