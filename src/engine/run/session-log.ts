import pLimit from "p-limit";
import type { LiveEvent } from "../../session/events.ts";
import { fold } from "../../session/fold/fold.ts";
import { type LogEvent, type NewEvent, toPublic } from "../../session/log.ts";
import { emptyState, type SessionState } from "../../session/state.ts";
import { type SessionSummary, summarize } from "../../session/summary.ts";
import { foldView } from "../../session/view.ts";
import type { News, Store } from "../store-port.ts";
import { LiveOutbox } from "../workers/live-outbox.ts";

type Listener = (event: LogEvent | LiveEvent) => void;
type Piece = Extract<LiveEvent, { type: "text" | "thought" }>;

export function isPiece(event: LogEvent | LiveEvent | undefined): event is Piece {
  return event?.type === "text" || event?.type === "thought";
}

const POLL_MS = 100;
const LISTING_PRECISION_MS = 5000;

export interface LogOptions {
  /** Work that this log's appends call for is queued for workers. */
  queues?: boolean;
  /** Set on a worker, which appends only while it holds the session's lease, and sends its live events to all. */
  holder?: string;
}

/** One session's log and the state folded from it, kept up with what any process appends. */
export class SessionLog {
  readonly state: SessionState = emptyState();
  /** Set once news has shown that the session was deleted. */
  deleted = false;
  readonly #listeners = new Set<Listener>();
  readonly #inTurn = pLimit(1);
  readonly #outbox?: LiveOutbox;
  readonly #news: News[] = [];
  #unwatch?: () => void;
  /** Pieces of a reply that were sent before this `seq` come too late. */
  #replyEndedAt = 0;
  #listed?: SessionSummary;
  #streamed: Piece[] = [];

  constructor(
    readonly id: string,
    readonly store: Store,
    readonly now: () => number,
    private readonly options: LogOptions = {},
  ) {
    if (options.holder !== undefined) this.#outbox = new LiveOutbox(() => this.#inTurn(() => this.#publish()));
  }

  refresh(): Promise<void> {
    return this.#inTurn(() => this.#catchUp());
  }

  /**
   * Appends what `build` makes of the latest state. If another process got in first, `build` is called again, so it
   * must have no side effect. A `command` id that is already in the log makes this do nothing.
   */
  commit(build: NewEvent[] | ((state: SessionState) => NewEvent[]), command?: string): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#outbox) await this.#publish();
      for (;;) {
        if (command !== undefined && this.state.commands.has(command)) return;
        const added = Array.isArray(build) ? build : build(this.state);
        if (added.length === 0) return;
        const { seq } = this.state;
        const at = this.now();
        const events = added.map((event, index): LogEvent => ({ ...event, seq: seq + index + 1, at, command }));
        if (await this.#append(events, at)) return;
        await this.#catchUp();
      }
    });
  }

  /** While anyone listens, the log keeps up with what other processes append. The state is current in each call. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    this.#unwatch ??= this.#watch();
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size > 0) return;
      this.#unwatch?.();
      this.#unwatch = undefined;
    };
  }

  /** For a listener. It costs no query where the store has news. */
  async isDeleted(): Promise<boolean> {
    return this.store.news ? this.deleted : this.#isUnlisted();
  }

  /** The replies and thoughts under way, as far as this process has heard them, each as one piece that starts it afresh. */
  streamed(): Piece[] {
    return this.#streamed.flatMap((piece) => (piece.text ? { ...piece } : []));
  }

  live(event: LiveEvent): void {
    if (isPiece(event)) {
      const before = this.#streamed.find(({ type, step }) => type === event.type && step === event.step);
      if (before) before.text = (event.restart ? "" : before.text) + event.text;
      else this.#streamed.push({ ...event, restart: true });
    }
    this.#outbox?.add(event);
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

  /** A failed read is tried again with the next poll or news. A lasting failure shows at the next append. */
  #watch(): () => void {
    const { news } = this.store;
    if (!news) {
      const poll = setInterval(() => this.refresh().catch(() => {}), POLL_MS);
      return () => clearInterval(poll);
    }
    return news.watch(this.id, (heard) => {
      // A worker also hears the live events that it has sent.
      if (heard.live && this.#outbox) return;
      if (this.#news.push(heard) === 1) this.#inTurn(() => this.#takeNews()).catch(() => {});
    });
  }

  /** Applies no more of the log than each piece of news tells of, so that live events keep their place among stored ones. */
  async #takeNews(): Promise<void> {
    const { state } = this;
    let page: LogEvent[] = [];
    for (const { seq, live } of this.#news.splice(0)) {
      while (state.seq < seq) {
        if (page.length === 0) page = await this.store.read(this.id, state.seq);
        if (page.length === 0) break;
        this.#apply(page.splice(0, seq - state.seq));
      }
      if (state.seq < seq) this.deleted = await this.#isUnlisted();
      if (live && seq >= this.#replyEndedAt) this.live(live);
    }
  }

  async #isUnlisted(): Promise<boolean> {
    return (await this.store.sessions({ prefix: this.id })).length === 0;
  }

  async #publish(): Promise<void> {
    const events = this.#outbox?.take() ?? [];
    if (events.length > 0) await this.store.news?.publish(this.id, this.state.seq, events);
  }

  async #catchUp(): Promise<void> {
    for (;;) {
      const page = await this.store.read(this.id, this.state.seq);
      if (page.length === 0) return;
      this.#apply(page);
    }
  }

  async #append(events: LogEvent[], at: number): Promise<boolean> {
    const { queues, holder } = this.options;
    const { seq, runSoFar } = this.state;
    const woken = events.some(({ type }) => type === "wake");
    // A run that waits for a person has no worker, and any command may be what it waits for.
    const wake = holder === undefined && (runSoFar?.onWorkers || (queues && woken));
    const summary = this.#summaryAfter(events, at, woken);
    if (!(await this.store.append(this.id, seq, events, { summary, holder, wake }))) return false;
    this.#listed = summary ?? this.#listed;
    this.#apply(events);
    return true;
  }

  /** How the session is to be listed after these events, unless it is listed so already. */
  #summaryAfter(events: LogEvent[], at: number, woken: boolean): SessionSummary | undefined {
    const { view: before, due } = this.state;
    const view = events.flatMap((event) => toPublic(event) ?? []).reduce(foldView, before);
    const same = (["title", "mode", "running", "plan", "requests", "outcome"] as const).every(
      (part) => view[part] === before[part],
    );
    if (same && !woken && this.#listed && at - this.#listed.updated < LISTING_PRECISION_MS) return undefined;
    return summarize(this.id, view, at, woken || due);
  }

  #apply(events: LogEvent[]): void {
    for (const event of events) {
      fold(this.state, event);
      if (event.type === "move") this.#streamed = this.#streamed.filter(({ step }) => step !== event.step);
      if (event.type === "run_ended" || event.type === "run_taken_over") this.#streamed = [];
      if (["move", "run_ended", "run_taken_over"].includes(event.type)) this.#replyEndedAt = event.seq;
      for (const listener of [...this.#listeners]) listener(event);
    }
  }
}
