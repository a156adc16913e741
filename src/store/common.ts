// What the SQLite and the Postgres store must do alike.
import type { Store } from "../engine/store-port.ts";
import type { WorkQueue } from "../engine/workers/queue-port.ts";
import type { Rule } from "../session/events.ts";
import { hasDied, isAlive, type ProcessId } from "../system/processes.ts";
import { WaymarkError } from "../text/errors.ts";

/** A store as the agent that opened it has it. */
export interface AgentStore extends Store {
  /** The same store under another key. Closing either closes both. */
  withKey(key: string): AgentStore;
  /** Set where the store was opened for workers. */
  readonly queue?: WorkQueue;
  /** From now on, what would wait for a database that is down fails instead. */
  stopWaiting?(): void;
}

/** An event that is larger is a page by itself. */
export const PAGE = { events: 256, bytes: 128 * 1024 };

export function deleted(session: string): WaymarkError {
  return new WaymarkError("not_found", `Session ${session} has been deleted.`);
}

export function leaseLost(session: string): WaymarkError {
  return new WaymarkError("refused", `Another process has taken over session ${session}.`);
}

export type LeaseStore = Pick<Store, "lease" | "renew" | "release" | "holder" | "stalledHolder">;

export interface LeaseRow {
  holder: string;
  /** A `ProcessId` as JSON. A worker's lease has none, and goes by the clock alone. */
  process: string | null;
  expired: boolean;
}

export interface HeldLease {
  holder: string;
  /** The id of a process that holds it only by being alive. */
  stalled?: number;
}

export function unlessFree(row: LeaseRow | undefined): HeldLease | undefined {
  if (!row) return undefined;
  const { holder, expired } = row;
  const owner: ProcessId | null = JSON.parse(row.process ?? "null");
  if (expired) return owner && isAlive(owner) ? { holder, stalled: owner.pid } : undefined;
  return owner && hasDied(owner) ? undefined : { holder };
}

export interface RuleRow {
  id: number | string;
  text: string;
  about: string | null;
}

export function ruleOf({ id, text, about }: RuleRow): Rule {
  return { id: String(id), text, ...(about !== null && { about }) };
}

/** `Src/Auth`, `./src/auth/` and `src/auth/**` are one subject. The project's root counts as no subject. */
export function subjectOf(about: string): string {
  return about
    .trim()
    .normalize()
    .toLowerCase()
    .replaceAll("\\", "/")
    .replace(/^\.(\/|$)|\/\*{0,2}$/g, "");
}

/** Neither database can hold a NUL, or half of a surrogate pair, as text. */
export function storable(text: string): string {
  return text
    .replaceAll("\0", "")
    .replace(/\p{Surrogate}/gu, "\ufffd")
    .trim();
}
