import { setMaxListeners } from "node:events";
import { recover, runSession } from "../../engine/run/run-session.ts";
import { Journal } from "../../engine/run/session-log.ts";
import { summarize } from "../../session/summary.ts";
import { emptyView } from "../../session/view.ts";
import { WaymarkError } from "../../text/errors.ts";
import { hostOf, newId, type Parts } from "./host.ts";

const WATCH_MS = 1000;

/** An agent's open sessions, and the runs that it has under way. */
export class Keeper {
  /** A session's state stays in memory only while something uses it. */
  readonly #journals = new Map<string, WeakRef<Journal>>();
  readonly #forgotten = new FinalizationRegistry<string>(
    (id) => this.#journals.get(id)?.deref() ?? this.#journals.delete(id),
  );
  readonly #runs = new Map<Journal, { ended: Promise<void>; quit: AbortController }>();
  readonly #closing = new AbortController();
  #quitting = false;

  constructor(readonly parts: Parts) {
    // Every follower of every session listens.
    setMaxListeners(0, this.#closing.signal);
  }

  /** Aborts once the agent's runs have ended, just before its store closes. */
  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  async create(): Promise<Journal> {
    const id = newId();
    await this.parts.store.create(summarize(id, emptyView, Date.now()));
    return this.#journalOf(id);
  }

  /** By id, or by a start of one that is unique. */
  async open(name: string): Promise<Journal> {
    const found = name ? await this.parts.store.sessions(name.toLowerCase()) : [];
    const [first, second] = found;
    if (!first)
      throw new WaymarkError("not_found", `There is no session ${name} here. \`waymark sessions\` lists them.`);
    if (second) throw new WaymarkError("invalid", `${found.length} sessions start with ${name}. Give more of the id.`);
    const journal = this.#journalOf(first.id);
    await this.sync(journal);
    return journal;
  }

  /** Catches up with the log, and ends a run whose process has died. */
  sync(journal: Journal): Promise<void> {
    return this.#runs.has(journal) && journal.state.run ? journal.refresh() : recover(journal);
  }

  /** Keeps a session in sync until the returned function is called. */
  watch(journal: Journal): () => void {
    const timer = setInterval(() => journal.state.run && this.sync(journal).catch(() => {}), WATCH_MS);
    return () => clearInterval(timer);
  }

  /** Runs the session if its log calls for that. It rejects only where the store could not take the run's end. */
  run(journal: Journal): Promise<void> {
    const earlier = this.#runs.get(journal);
    const quit = earlier?.quit ?? new AbortController();
    if (this.#quitting) quit.abort();
    const ended = Promise.allSettled([earlier?.ended])
      .then(() => runSession(journal, hostOf(this.parts), quit.signal))
      .finally(() => this.#runs.get(journal)?.ended === ended && this.#runs.delete(journal));
    this.#runs.set(journal, { ended, quit });
    return ended;
  }

  /** Interrupts the session's run, if it is this agent's, and waits for its end. */
  async stop(journal: Journal): Promise<void> {
    const running = this.#runs.get(journal);
    running?.quit.abort();
    await Promise.allSettled([running?.ended]);
  }

  async close(): Promise<void> {
    this.#quitting = true;
    await Promise.all([...this.#runs.keys()].map((journal) => this.stop(journal)));
    this.#closing.abort();
  }

  #journalOf(id: string): Journal {
    const known = this.#journals.get(id)?.deref();
    if (known) return known;
    const journal = new Journal(id, this.parts.store, Date.now);
    this.#journals.set(id, new WeakRef(journal));
    this.#forgotten.register(journal, id);
    return journal;
  }
}
