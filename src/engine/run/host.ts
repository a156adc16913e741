import type { RequestBody } from "../../session/events.ts";
import type { NewEvent } from "../../session/log.ts";
import type { SessionState } from "../../session/state.ts";
import type { RunResources } from "./context.ts";
import type { Condition } from "./fence.ts";

/** What the engine needs from the program that it runs in. A host returns values: it never asks or stores by itself. */
export interface RunHost {
  attended: boolean;
  newId(): string;
  /** Names the project, where there is one: one run at a time changes it. */
  project?: string;
  /** A condition that fails once the project's folder is no longer the one that is there now. */
  watchProject(): Condition;
  /** Reads the settings for a run of this session. */
  prepareRun(session: string): Promise<PreparedRun>;
}

export interface PreparedRun {
  warnings: string[];
  /** Settings that count only once the user trusts them. `key` changes when they do. */
  trust?: { key: string; request: RequestBody };
  /** Opens the model, the tools and the project. `events` say which model was taken, and which tools are missing. */
  open(run: {
    state: SessionState;
    trusted: boolean;
    signal: AbortSignal;
    /** The workspace calls this before each change and each command. It throws where the run may make no more. */
    guard(): Promise<void>;
  }): Promise<{ resources: RunResources; events: NewEvent[] }>;
}
