import type { Rule } from "../session/events.ts";
import type { LogEvent } from "../session/log.ts";
import type { SessionSummary } from "../session/summary.ts";

/** The store's port. A store is opened for one key, a project or a caller's own, and sees only what is kept under it. */
export interface Store {
  create(summary: SessionSummary): Promise<void>;
  /** Stores the events only if the last one stored is `expected`, and says whether it did. */
  append(session: string, expected: number, events: LogEvent[]): Promise<boolean>;
  /** One page of the events after `after`. It is empty only at the end of the log. */
  read(session: string, after: number): Promise<LogEvent[]>;
  /** Notes how a session is to be listed, unless a later `seq` has been noted. */
  summarize(summary: SessionSummary, seq: number): Promise<void>;
  /** Latest first; with `prefix`, only sessions whose id starts so. */
  sessions(prefix?: string): Promise<SessionSummary[]>;
  delete(session: string): Promise<void>;
  /** Gives the room that deleted sessions took back to the disk. */
  compact(): Promise<void>;

  /**
   * Takes a lease. It is free when its holder's process has died on this host, or when it has expired and that process
   * is not known to be alive: a suspended run's commands go on running, so nobody may take its place.
   */
  lease(name: string, holder: string, milliseconds: number): Promise<boolean>;
  /** Extends a lease, even an expired one, unless another holder has taken it since. */
  renew(name: string, holder: string, milliseconds: number): Promise<void>;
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
