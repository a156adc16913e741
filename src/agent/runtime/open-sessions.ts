import { setMaxListeners } from "node:events";
import { recover, runSession, runsInOneProcess } from "../../engine/run/run-session.ts";
import { SessionLog } from "../../engine/run/session-log.ts";
import { interruptOnWorkers } from "../../engine/workers/interrupt.ts";
import { type SessionSummary, summarize } from "../../session/summary.ts";
import { emptyView } from "../../session/view.ts";
import { deleted } from "../../store/common.ts";
import { WaymarkError } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import { type AgentServices, hostOf, newId } from "./host.ts";

const WATCH_MS = 1000;
/** How long `stop` waits for a worker to end the run. */
const STOP_MS = 15_000;

/** What an agent has open, under all of its keys. */
class Held {
  /** A session's state stays in memory only while something uses it. */
  readonly logs = new Map<string, WeakRef<SessionLog>>();
  readonly forgotten = new FinalizationRegistry<string>((id) => this.logs.get(id)?.deref() ?? this.logs.delete(id));
  readonly runs = new Map<SessionLog, { ended: Promise<void>; quit: AbortController }>();
  readonly closing = new AbortController();
  quitting = false;

  constructor() {
    // Each reader of each session's events adds a listener.
    setMaxListeners(0, this.closing.signal);
  }
}

/** An agent's open sessions under one key, and the runs that it has under way. */
export class OpenSessions {
  constructor(
    readonly services: AgentServices,
    private readonly held = new Held(),
  ) {}

  forKey(key: string): OpenSessions {
    const { services, held } = this;
    if (key === services.store.key) return this;
    return new OpenSessions({ ...services, store: services.store.withKey(key), kept: undefined }, held);
  }

  get onWorkers(): boolean {
    return this.services.store.queue !== undefined;
  }

  /** Aborts once the agent's runs have ended, just before its store closes. */
  get closed(): AbortSignal {
    return this.held.closing.signal;
  }

  async create(): Promise<SessionLog> {
    const id = newId();
    await this.services.store.create(summarize(id, emptyView, Date.now()));
    return this.#logOf(id);
  }

  /** By id, or by a start of one that is unique. */
  async open(name: string): Promise<SessionLog> {
    const found = name ? await this.services.store.sessions({ prefix: name.toLowerCase() }) : [];
    const [first, second] = found;
    if (!first) throw new WaymarkError("not_found", say("no_such_session", { session: name }));
    if (second) throw new WaymarkError("invalid", `${found.length} sessions start with ${name}. Give more of the id.`);
    return this.openListed(first);
  }

  /** One that the store has listed under this key. It does not fail if the session has been deleted since. */
  async openListed({ id }: SessionSummary): Promise<SessionLog> {
    const log = this.#logOf(id);
    await this.sync(log);
    return log;
  }

  /** Catches up with the log, and ends a run whose process has died. */
  sync(log: SessionLog): Promise<void> {
    return this.held.runs.has(log) && log.state.run ? log.refresh() : recover(log);
  }

  /** Keeps a session in sync until the returned function is called. Any process may delete it meanwhile. */
  watch(log: SessionLog, onDeleted?: () => void): () => void {
    const look = async (): Promise<void> => {
      if (onDeleted && (await log.isDeleted())) onDeleted();
      else if (runsInOneProcess(log.state)) await this.sync(log);
    };
    const timer = setInterval(() => look().catch(() => {}), WATCH_MS);
    return () => clearInterval(timer);
  }

  /**
   * Runs the session if its log calls for that, or waits until workers have. It rejects only where the store could not
   * take the run's end.
   */
  run(log: SessionLog): Promise<void> {
    if (this.onWorkers) return this.#follow(log);
    const earlier = this.held.runs.get(log);
    const quit = earlier?.quit ?? new AbortController();
    if (this.held.quitting) quit.abort();
    const ended = Promise.allSettled([earlier?.ended])
      .then(() => runSession(log, hostOf(this.services), quit.signal))
      .finally(() => this.held.runs.get(log)?.ended === ended && this.held.runs.delete(log));
    this.held.runs.set(log, { ended, quit });
    return ended;
  }

  /** Interrupts the session's run, if it is this agent's or its workers', and waits for its end. */
  async stop(log: SessionLog): Promise<void> {
    if (this.onWorkers && !runsInOneProcess(log.state)) {
      await interruptOnWorkers(log);
      return log.until(({ run }) => !run, AbortSignal.timeout(STOP_MS));
    }
    const running = this.held.runs.get(log);
    running?.quit.abort();
    await Promise.allSettled([running?.ended]);
  }

  async close(): Promise<void> {
    this.held.quitting = true;
    await Promise.all([...this.held.runs.keys()].map((log) => this.stop(log)));
    this.held.closing.abort();
  }

  async #follow(log: SessionLog): Promise<void> {
    await log.until(({ due, run }) => log.deleted || (!due && !run), this.closed);
    if (log.deleted) throw deleted(log.id);
  }

  #logOf(id: string): SessionLog {
    const known = this.held.logs.get(id)?.deref();
    if (known) return known;
    const log = new SessionLog(id, this.services.store, Date.now, { queues: this.onWorkers });
    this.held.logs.set(id, new WeakRef(log));
    this.held.forgotten.register(log, id);
    return log;
  }
}
