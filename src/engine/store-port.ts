import type { LiveEvent, Rule } from "../session/events.ts";
import type { LogEvent } from "../session/log.ts";
import type { SessionFilter, SessionSummary } from "../session/summary.ts";

/** The store's port. A store is opened for one key, a project or a caller's own, and sees only what is kept under it. */
export interface Store {
  readonly key: string;
  create(summary: SessionSummary): Promise<void>;
  /** Stores the events only if the last one stored is `expected`, and says whether it did. */
  append(session: string, expected: number, events: LogEvent[], options?: AppendOptions): Promise<boolean>;
  /** One page of the events after `after`. It is empty only at the end of the log. */
  read(session: string, after: number): Promise<LogEvent[]>;
  /** Latest first; with `prefix`, only sessions whose id starts so. */
  sessions(filter?: SessionFilter & { prefix?: string }): Promise<SessionSummary[]>;
  delete(session: string): Promise<void>;
  /** Gives the room that deleted sessions took back to the disk. */
  compact(): Promise<void>;
  /** Where a store has none, followers poll it. */
  readonly news?: NewsChannel;

  /**
   * Takes a lease. It is free when its holder's process has died on this host, or when it has expired and that process
   * is not known to be alive: a suspended run's commands go on running, so nobody may take its place.
   */
  lease(name: string, holder: string, milliseconds: number): Promise<boolean>;
  /** Extends a lease, even an expired one, unless another holder has taken it since. Says whether it did. */
  renew(name: string, holder: string, milliseconds: number): Promise<boolean>;
  release(name: string, holder: string): Promise<void>;
  /** Who holds a lease that is not free. */
  holder(name: string): Promise<string | undefined>;
  /** The id of a process that has stopped renewing this lease, and holds it only by being alive. */
  stalledHolder(name: string): Promise<number | undefined>;

  readonly rules: RuleStore;
  /** The command prefixes that the user has allowed outside the sandbox for good. */
  readonly grants: { all(): Promise<string[]>; add(prefixes: string[]): Promise<void> };
  /** Small values: trusted settings, known plan files. */
  get(name: string): Promise<string | undefined>;
  set(name: string, value: string): Promise<void>;
  /** Reads the whole store, and rejects if it is damaged. */
  checkIntegrity(): Promise<void>;
  close(): Promise<void>;
}

/** What is done in one transaction with an append. */
export interface AppendOptions {
  /** How the session is listed from now on. */
  summary?: SessionSummary;
  /** The append is refused, with an error, unless this holder has the session's lease. */
  holder?: string;
  /** Has a worker look at the session. */
  wake?: boolean;
}

/** The session's log has reached `seq`, and `live` followed that event. `Infinity` says that news may have been missed. */
export interface News {
  seq: number;
  live?: LiveEvent;
}

/** Tells followers in any process what happens in a session, in the order in which it happened. */
export interface NewsChannel {
  /** Resolves once live events can be heard, or the first try at that has failed. It rejects where no news can come. */
  open(): Promise<void>;
  /** Listens until the returned function is called. */
  watch(session: string, hear: (news: News) => void): () => void;
  /** Never rejects: live events that cannot be sent are dropped. */
  publish(session: string, seq: number, events: LiveEvent[]): Promise<void>;
}

/** The name of the lease that a session's run holds. */
export function sessionLease(session: string): string {
  return `session ${session}`;
}

/** Subjects are compared without regard to case, or to how a folder is spelt. Lists are oldest first. */
export interface RuleStore {
  /** The same rule twice is stored once. */
  add(text: string, about?: string): Promise<Rule>;
  remove(id: string): Promise<boolean>;
  all(): Promise<Rule[]>;
  about(subjects: string[]): Promise<Rule[]>;
  /** The rules whose subject has a wildcard. */
  aboutGlobs(): Promise<Rule[]>;
  /** Differs whenever the set of rules does, and is empty where there are none. */
  version(): Promise<string>;
  /** The latest general rules and the latest subjects, up to `limit` of each, and how many there are in all. */
  overview(limit: number): Promise<{ general: Rule[]; generalCount: number; subjects: string[]; subjectCount: number }>;
  /** The latest rules whose subject or text holds these words, or whose subject is among them. */
  search(words: string, limit: number): Promise<Rule[]>;
}
