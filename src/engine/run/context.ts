import type { Effort } from "../../session/effort.ts";
import type { Mode, Outcome, Usage } from "../../session/events.ts";
import type { Budget, NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { type Lane, laneOf, type SessionState } from "../../session/state.ts";
import { type Coded, english, type Words, worded } from "../../text/messages/index.ts";
import type { Hooks } from "../hooks/port.ts";
import type { InstructionFiles } from "../instructions-port.ts";
import type { CheckRun, Mark, Model, Tool, Workspace } from "../ports.ts";
import type { Fence } from "./fence.ts";
import type { SessionLog } from "./session-log.ts";

/** Why a run ends. */
export interface Stop {
  outcome: Outcome;
  reason?: string;
  reasonCoded?: Coded;
  cause?: "settings" | "until";
}

export function stopBecause(outcome: Outcome, reason: Words, cause?: Stop["cause"]): Stop {
  return { outcome, ...worded("reason", reason), ...(cause && { cause }) };
}

/** A run's choice to stop. It has taken up no command that was stored after `decidedAt`. */
export interface Decision {
  stop: Stop;
  decidedAt: number;
}

export type NamedCheck = (claim: {
  session: string;
  key?: string;
  step: string;
  summary: string;
  output?: string;
  signal: AbortSignal;
}) => Promise<CheckRun>;

/** What a run is given to work with. */
export interface RunResources {
  model(mode: Mode): Model;
  /** Takes over work at which Agent mode's model has failed. */
  fallback?: Model;
  effort?(mode: Mode): Effort | undefined;
  /** Beside those of the engine and the workspace. */
  tools: Tool[];
  checks: ReadonlyMap<string, NamedCheck>;
  workspace?: Workspace;
  hooks?: Hooks;
  instructions?: string;
  instructionFiles?: InstructionFiles;
  /** Called while the model is slow to answer: the time to prepare, in the background, what its calls may need. */
  idle?(): void;
  /** Why the tools cannot be used from a copy of the project, if they cannot. */
  whyNoCopies?: string;
  /** Prefixes that may run outside the sandbox, by flag or setting. */
  allow: string[];
  yes: boolean;
  tries: number;
  /** Whether steps are guided. Where it is absent, that depends on the model. */
  guided?: boolean;
  /** Whether checks get their extra runs, and the globs of further tests. */
  proof: { on: boolean; tests: string[] };
  budget: Budget;
  /** Ends the run's processes. */
  close(): Promise<void>;
}

/** What every part of a run has, even before its resources are open. */
export interface RunControl {
  log: SessionLog;
  /** The lane that this part works in. */
  lane: string;
  /** Aborts when the action under way must stop at once. */
  signal: AbortSignal;
  fence: Fence;
  /** Aborts when the run is to stop after the action under way, for another worker to go on with. */
  handOver?: AbortSignal;
  /** A person is there to answer, so the run waits for them. */
  attended: boolean;
  /** Appends, provided that the fence holds. */
  commit(build: NewEvent[] | ((state: SessionState) => NewEvent[])): Promise<void>;
  newId(): string;
}

/** What a run remembers of its checks on throw-away copies. Losing it costs only time. */
export interface ExtraRuns {
  /** Results by check and copy, for this `generation` of the project. */
  results: Map<string, CheckRun>;
  generation: number;
  /** Checks that were seen to build something. */
  building: Set<string>;
  /** Keeps the number of those that run at once small. */
  limit<T>(job: () => Promise<T>): Promise<T>;
}

/** What a run with a budget of money has spent, in US dollars. */
export interface MoneySpent {
  total: number;
  /** The cost of the dearest reply so far. */
  dearest?: number;
  /** A model that sent a reply whose cost is not known. */
  unpricedBy?: string;
  /** The requests under way. Each settles once its cost has been counted. */
  pending: Set<Promise<unknown>>;
}

/** For the budgets. `steps` is the plan's length at the run's start, so the model cannot raise them by adding steps. */
export interface Spent {
  since: number;
  moves: number;
  usageBefore: Usage;
  steps?: number;
  money?: MoneySpent;
}

/** All that the loops work with. */
export interface RunContext extends RunControl, RunResources {
  /** Takes the project for this run, or says who has it. */
  lockProject(): Promise<Stop | undefined>;
  spent: Spent;
  extraRuns: ExtraRuns;
  /** Once a command has been left running in the project: the snapshot from before it. */
  background: { since?: Mark };
  /** For work of the session's that any of several lanes may come upon. */
  oneAtATime<T>(job: () => Promise<T>): Promise<T>;
  /** Things that are said or done once in a run. */
  once: Set<string>;
}

export function laneIn({ log, lane }: RunControl): Lane {
  return laneOf(log.state, lane);
}

/** The stop that the user or the caller has asked for, or that the fence forces, if any. */
export function halted({ log, fence, handOver }: RunControl): Stop | undefined {
  if (fence.reason !== undefined) return stopBecause("failed", fence.reason);
  const { halt } = log.state;
  if (halt) return { outcome: halt };
  return handOver?.aborted ? { outcome: "paused" } : undefined;
}

/** Tells the user, once in a run. */
export async function tellOnce(run: RunContext, level: "info" | "warning", words: Words): Promise<void> {
  const text = english(words);
  if (run.once.has(text)) return;
  run.once.add(text);
  await run.commit([notice(level, words)]);
}
