import { isPiece, type SessionLog } from "../../engine/run/session-log.ts";
import type { AgentEvent, LiveEvent } from "../../session/events.ts";
import { type LogEvent, toPublic } from "../../session/log.ts";
import type { Session } from "../api.ts";
import type { OpenSessions } from "./open-sessions.ts";

/** More new events than this are not kept for a reader. It gets them from the store when it reads again. */
const MOST_WAITING = 128;

/**
 * The stored events, then new ones as they come, with nothing missed or doubled between the two. A reader that stalls
 * holds one page of the log and a short queue, however long the log is or grows. It loses only streamed text.
 * A follower that joins during a reply gets the text so far. The events end when the session is deleted.
 */
export async function* eventsOf(
  sessions: OpenSessions,
  log: SessionLog,
  options: Parameters<Session["events"]>[0] = {},
): AsyncGenerator<AgentEvent> {
  const { after = 0, follow = true, signal } = options;
  if (follow) await log.store.news?.open();
  await sessions.sync(log);
  const feed = new Feed(log, follow ? log.streamed() : []);
  const unwatch = sessions.watch(log, () => end());
  const ends = [sessions.closed, ...(signal ? [signal] : [])];
  const end = (): void => {
    feed.end();
    unwatch();
    for (const source of ends) source.removeEventListener("abort", end);
  };
  for (const source of ends) source.addEventListener("abort", end);
  try {
    if (!follow || ends.some(({ aborted }) => aborted)) end();
    for await (const event of feed.read(after, sessions.closed)) {
      const shown = "seq" in event ? toPublic(event) : event;
      if (shown) yield shown;
    }
  } finally {
    end();
  }
}

/** One reader's place in a log. */
class Feed {
  /** The events up to this `seq` are read from the store, and later ones from the queue. */
  #stored: number;
  #queue: (LogEvent | LiveEvent)[];
  /** Pieces of a reply were dropped, so the rest of it would make no sense. Its `move` has the whole text. */
  #textDropped = false;
  #wake?: () => void;
  #ended = false;
  readonly #unsubscribe: () => void;

  constructor(
    private readonly log: SessionLog,
    streamed: LiveEvent[],
  ) {
    this.#queue = streamed;
    this.#stored = log.state.seq;
    this.#unsubscribe = log.subscribe((event) => this.#add(event));
  }

  /** What came before this can still be read. */
  end(): void {
    this.#unsubscribe();
    this.#ended = true;
    this.#wake?.();
  }

  async *read(after: number, storeClosed: AbortSignal): AsyncGenerator<LogEvent | LiveEvent> {
    let seq = after;
    for (;;) {
      if (seq < this.#stored) {
        // A session that has been deleted has no more pages either.
        const page = storeClosed.aborted ? [] : await this.log.store.read(this.log.id, seq);
        const wanted = page.filter((event) => event.seq <= this.#stored);
        seq = wanted.at(-1)?.seq ?? this.#stored;
        yield* wanted;
        continue;
      }
      const event = this.#queue.shift();
      if (!event && this.#ended) return;
      if (!event) await new Promise<void>((resolve) => (this.#wake = resolve));
      else if (!("seq" in event)) yield event;
      else if (event.seq > seq) {
        seq = event.seq;
        yield event;
      }
    }
  }

  #add(event: LogEvent | LiveEvent): void {
    if (event.type === "move" || event.type === "run_ended") this.#textDropped = false;
    if (isPiece(event) && this.#textDropped) return;
    const last = this.#queue.at(-1);
    // A burst of small pieces takes one place.
    if (isPiece(event) && isPiece(last) && last.type === event.type && last.step === event.step && !event.restart)
      this.#queue[this.#queue.length - 1] = { ...last, text: last.text + event.text };
    else this.#queue.push(event);
    if (this.#queue.length > MOST_WAITING) {
      this.#textDropped = isPiece(this.#queue.findLast((queued) => isPiece(queued) || queued.type === "move"));
      this.#stored = this.log.state.seq;
      this.#queue = [];
    }
    this.#wake?.();
  }
}
