import type { PlanChange } from "../plan/plan.ts";
import { type Coded, english, type Words, wordsIn } from "./messages/index.ts";

export type ErrorCode =
  /** Wrong input or settings. */
  | "invalid"
  | "not_found"
  /** The command named a revision that is no longer the latest. */
  | "stale"
  /** Right in form, but not possible in the session's state. */
  | "refused"
  /** An undo that would lose later edits. */
  | "conflict";

/** An error whose message is meant for the user: what happened, and what to do next. */
export class WaymarkError extends Error {
  override readonly name = "WaymarkError";
  readonly messageCoded?: Coded;

  constructor(
    readonly code: ErrorCode,
    message: Words,
    /** For `stale`: what changed since the revision that was named. */
    readonly changes?: PlanChange[],
  ) {
    super(english(message));
    if (typeof message !== "string") this.messageCoded = message;
  }
}

/** The disk that holds the state folder is full. */
export class DiskFullError extends WaymarkError {
  constructor(message: string) {
    super("refused", message);
  }
}

/** For a `catch` around a write that can wait until there is room. */
export function unlessDiskFull(error: unknown): void {
  if (!(error instanceof DiskFullError)) throw error;
}

export function refuse(message: Words): never {
  throw new WaymarkError("refused", message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The same, with its code where it has one. */
export function wordsOf(error: unknown): Words {
  return error instanceof Error ? wordsIn(error, "message") : String(error);
}

/** The error that this one wraps, if any: `fetch` says only "fetch failed", and keeps the reason in its `cause`. */
export function underlying(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? error.cause : error;
}
