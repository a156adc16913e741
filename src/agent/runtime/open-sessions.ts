import { setMaxListeners } from "node:events";
import { recover, runSession } from "../../engine/run/run-session.ts";
import { SessionLog } from "../../engine/run/session-log.ts";
import { summarize } from "../../session/summary.ts";
import { emptyView } from "../../session/view.ts";
import { WaymarkError } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import { type AgentServices, hostOf, newId } from "./host.ts";

const WATCH_MS = 1000;

/** An agent's open sessions, and the runs that it has under way. */
export class OpenSessions {
  /** A session's state stays in memory only while something uses it. */
  readonly #logs = new Map<string, WeakRef<SessionLog>>();
  readonly #forgotten = new FinalizationRegistry<string>((id) => this.#logs.get(id)?.deref() ?? this.#logs.delete(id));
  readonly #runs = new Map<SessionLog, { ended: Promise<void>; quit: AbortController }>();
  readonly #closing = new AbortController();
  #quitting = false;

  constructor(readonly services: AgentServices) {
    // Each reader of each session's events adds a listener.
    setMaxListeners(0, this.#closing.signal);
  }

  /** Aborts once the agent's runs have ended, just before its store closes. */
  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  async create(): Promise<SessionLog> {
    const id = newId();
    await this.services.store.create(summarize(id, emptyView, Date.now()));
    return this.#logOf(id);
  }

  /** By id, or by a start of one that is unique. */
  async open(name: string): Promise<SessionLog> {
    const found = name ? await this.services.store.sessions(name.toLowerCase()) : [];
    const [first, second] = found;
    if (!first) throw new WaymarkError("not_found", say("no_such_session", { session: name }));
    if (second) throw new WaymarkError("invalid", `${found.length} sessions start with ${name}. Give more of the id.`);
    const log = this.#logOf(first.id);
    await this.sync(log);
    return log;
  }

  /** Catches up with the log, and ends a run whose process has died. */
  sync(log: SessionLog): Promise<void> {
    return this.#runs.has(log) && log.state.run ? log.refresh() : recover(log);
  }

  /** Keeps a session in sync until the returned function is called. Any process may delete it meanwhile. */
  watch(log: SessionLog, onDeleted?: () => void): () => void {
    const look = async (): Promise<void> => {
      if (onDeleted && (await this.services.store.sessions(log.id)).length === 0) onDeleted();
      else if (log.state.run) await this.sync(log);
    };
    const timer = setInterval(() => look().catch(() => {}), WATCH_MS);
    return () => clearInterval(timer);
  }

  /** Runs the session if its log calls for that. It rejects only where the store could not take the run's end. */
  run(log: SessionLog): Promise<void> {
    const earlier = this.#runs.get(log);
    const quit = earlier?.quit ?? new AbortController();
    if (this.#quitting) quit.abort();
    const ended = Promise.allSettled([earlier?.ended])
      .then(() => runSession(log, hostOf(this.services), quit.signal))
      .finally(() => this.#runs.get(log)?.ended === ended && this.#runs.delete(log));
    this.#runs.set(log, { ended, quit });
    return ended;
  }

  /** Interrupts the session's run, if it is this agent's, and waits for its end. */
  async stop(log: SessionLog): Promise<void> {
    const running = this.#runs.get(log);
    running?.quit.abort();
    await Promise.allSettled([running?.ended]);
  }

  async close(): Promise<void> {
    this.#quitting = true;
    await Promise.all([...this.#runs.keys()].map((log) => this.stop(log)));
    this.#closing.abort();
  }

  #logOf(id: string): SessionLog {
    const known = this.#logs.get(id)?.deref();
    if (known) return known;
    const log = new SessionLog(id, this.services.store, Date.now);
    this.#logs.set(id, new WeakRef(log));
    this.#forgotten.register(log, id);
    return log;
  }
}
