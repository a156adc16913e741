import { type AgentEvent, isStored } from "../session/events.ts";
import { emptyView, foldView, type SessionView } from "../session/view.ts";

/** The part of a session that can be followed. */
export interface EventSource {
  events(options: { after?: number; follow?: boolean; signal?: AbortSignal }): AsyncIterable<AgentEvent>;
  view(): Promise<SessionView>;
}

export interface LiveViewListener {
  /** The view includes the event already. `past` is true for an event that was stored before `start`. */
  event(event: AgentEvent, past: boolean): void;
  /** The events can no longer be read. */
  failure(error: unknown): void;
}

/** Keeps the view of a session current, for a face that stays open on it. */
export class LiveView {
  view = emptyView;
  private readonly closing = new AbortController();
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly session: EventSource,
    private readonly listener: LiveViewListener,
  ) {}

  get closed(): boolean {
    return this.closing.signal.aborted;
  }

  /** Resolves once the stored events have been read. */
  async start(): Promise<void> {
    for await (const event of this.session.events({ follow: false })) this.take(event, true);
    this.follow()
      .catch((error) => this.listener.failure(error))
      .finally(() => this.close());
  }

  /** Resolves once the condition holds, the signal aborts or the view is closed. */
  async until(holds: (view: SessionView) => boolean, signal?: AbortSignal): Promise<void> {
    const wake = (): void => this.wake();
    signal?.addEventListener("abort", wake);
    while (!holds(this.view) && !signal?.aborted && !this.closed) {
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    signal?.removeEventListener("abort", wake);
  }

  /** Resolves once the view shows all that is stored by now, such as the effect of a command. */
  async catchUp(): Promise<void> {
    const { seq } = await this.session.view();
    await this.until((view) => view.seq >= seq);
  }

  close(): void {
    this.closing.abort();
    this.wake();
  }

  private async follow(): Promise<void> {
    const { signal } = this.closing;
    for await (const event of this.session.events({ after: this.view.seq, signal })) {
      if (!signal.aborted) this.take(event, false);
    }
  }

  private take(event: AgentEvent, past: boolean): void {
    if (isStored(event)) this.view = foldView(this.view, event);
    this.listener.event(event, past);
    this.wake();
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
