import type { EventScope } from "./events.ts";

export const HOOK_EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** What the hooks of one event came to, as far as later work depends on it. */
export type HookOutcome =
  /** `by` names the process that ran them. */
  | { event: "SessionStart"; by: string; context: string }
  /** `message` is the `seq` of the user's message. */
  | { event: "UserPromptSubmit"; message: number; refused: boolean; context: string }
  | ({ event: "PreToolUse"; call: string } & HookedCall)
  | { event: "PostToolUse"; objected: boolean }
  | { event: "Stop"; blocked: boolean };

/** A call that its hooks have let through. */
export interface HookedCall {
  /** A person must approve it. */
  ask?: boolean;
  /** In place of the model's. */
  args?: Record<string, unknown>;
}

/** Hooks that have begun and have no result yet, with the snapshots from before them. */
export interface RunningHooks {
  event: HookEvent;
  marks: string[];
  scope: EventScope;
}

/** A call that has succeeded, and whose `PostToolUse` hooks have yet to run. */
export interface CallAwaitingHooks {
  id: string;
  tool: string;
  args: Record<string, unknown>;
  output: string;
  /** The files that it changed. */
  paths: string[];
  attempt?: string;
}
