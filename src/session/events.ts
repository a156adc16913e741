import type { Plan, PlanChange } from "../plan/plan.ts";
import type { Coded } from "../text/messages/index.ts";
import type { Effort } from "./effort.ts";

// A field whose name ends in `Coded` holds the message of the English field beside it, as a code and parameters.

export type Mode = "chat" | "plan" | "agent";
export type Outcome = "completed" | "planned" | "failed" | "waiting" | "paused" | "interrupted";

/** Token counts. `cached` is the part of `input` that the provider read from its cache. */
export interface Usage {
  input: number;
  output: number;
  cached: number;
  /** The part of `input` that the provider wrote to its cache, where it says so. */
  cacheWrite?: number;
  /** In US dollars. It is absent unless the cost of every request is known. */
  cost?: number;
  /** Where `cost` is absent: what the requests whose cost is known come to. */
  costAtLeast?: number;
}

/** How many tokens a conversation holds, of those that its model's context window has room for. */
export interface ContextUse {
  tokens: number;
  window: number;
}

export interface Rule {
  id: string;
  text: string;
  /** The subject, such as a customer or a folder. A rule without one is general. */
  about?: string;
}

export interface ChangedFile {
  path: string;
  change: "added" | "modified" | "deleted";
}

export interface CheckResult {
  check: string;
  passed: boolean;
  output: string;
}

/** What a finished step leaves. Work done with no plan leaves one too, without `step`. */
export interface StepRecord {
  step?: string;
  outcome: "completed" | "failed" | "skipped";
  summary: string;
  summaryCoded?: Coded;
  output?: string;
  files: ChangedFile[];
  /** Commands that ran outside the sandbox. */
  outside: string[];
  check?: CheckResult;
  verified: boolean;
  /** Why a completed step is not verified. */
  unverified?: string;
  unverifiedCoded?: Coded;
  /** Whether the check fails with the step's changes to code taken out. Where that is unknown, see `whyNoProof`. */
  proved?: boolean;
  whyNoProof?: string;
  whyNoProofCoded?: Coded;
  /** Tests whose changes a person should look at: the check fails with the old ones, or that could not be ruled out. */
  changedTests?: string[];
  /** The diff of `changedTests`, cut if it is long. */
  testsDiff?: string;
  /** A person has accepted `changedTests`. */
  testsAccepted?: boolean;
  /** What is wrong with `changedTests`. Until they are accepted, no passing check verifies the step. */
  objection?: string;
  objectionCoded?: Coded;
  /** The later step whose changes make this step's check fail. */
  brokenBy?: string;
  /** When the check was run again it failed, and then passed. */
  flaky?: boolean;
  /** Why the check was not run again, though the project has changed since it passed. */
  notRechecked?: string;
  notRecheckedCoded?: Coded;
  /** The id of the git commit that holds the step's changes. */
  commit?: string;
  /** Why the changes were not committed, though the session commits its steps. */
  notCommitted?: string;
  notCommittedCoded?: Coded;
  /** The model that ended the work. It is given where the session has a fallback model. */
  model?: string;
  /** The model that failed at it first, where the fallback model took over. */
  fallbackFrom?: string;
}

/** What an extra run of a check had as its tree. */
export type ExtraCheckPurpose =
  /** The project as it is, for a step that has finished. */
  | "recheck"
  /** The step's changes to code taken out. */
  | "without_code"
  /** Changed and deleted tests put back. */
  | "old_tests"
  /** All of the step's changes taken out. */
  | "starting_tree"
  /** Nothing altered: this tells whether a failure on a copy is the copy's fault. */
  | "control";

/** Why a finished step's record has changed. */
export type RecordChange =
  /** Its check fails now. */
  | "broken"
  /** Its check fails now, and a step that has yet to finish has the same one. */
  | "waiting"
  /** Its check passes again. */
  | "restored"
  | "flaky"
  | "not_rechecked"
  | "tests_accepted"
  /** Its check was marked `once`. */
  | "retired";

export interface Revision {
  revision: number;
  by: "user" | "model";
  /** Set on an amendment. */
  reason?: string;
  changes: PlanChange[];
  /** Accepted by `--yes`, with nobody looking. */
  unattended?: boolean;
  /** The earlier revision whose content this one brings back. */
  restored?: number;
}

/** What only a person can decide. */
export type RequestBody =
  | { kind: "question"; question: string; options?: string[] }
  | { kind: "amendment"; reason: string; changes: PlanChange[] }
  /** With `sockets`, commands stay in the sandbox, and may use local sockets there for the rest of the plan. */
  | { kind: "outside"; command: string; prefixes: string[]; why?: string; sockets?: boolean }
  | { kind: "host"; host: string; url: string }
  | { kind: "secret"; path: string }
  | { kind: "tool"; tool: string; args: unknown }
  /** A command wrote beyond the limits. Approving keeps the files, and rejecting reverts them. */
  | { kind: "limits"; files: string[] }
  /** A parallel step conflicts with the others, and has run these commands outside the sandbox. */
  | { kind: "rerun"; commands: string[] }
  | { kind: "download"; what: string }
  | { kind: "trust"; file: string; settings: string[] };

export type UserRequest = RequestBody & { id: string; step?: string };

export interface Answer {
  approved: boolean;
  /** For `outside`: approve its prefixes for this project from now on. */
  always?: boolean;
  /** The reply to a question, or a word to the model beside a decision. */
  text?: string;
}

export interface Call {
  id: string;
  tool: string;
  /** As the model sent them, less the look-ahead. They may be invalid. */
  args: Record<string, unknown>;
}

/** A step of a plan that was replaced or deleted. `plan` counts the session's plans from 1. */
export interface EarlierStep {
  plan: number;
  id: string;
  number: number;
  title: string;
}

/** Where in the work an event belongs. */
export interface EventScope {
  conversation?: string;
  step?: string;
  attempt?: string;
}

export type EventBody =
  | { type: "title"; title: string }
  | { type: "mode"; mode: Mode }
  /** The session's model: chosen by the user, or taken by a run. */
  | { type: "model"; model: string }
  /** How much the session's model is asked to reason. */
  | { type: "effort"; effort: Effort }
  | { type: "message"; text: string; attachments: string[]; step?: string }
  /** A run that is `verifying` only runs finished steps' checks again, with no model. */
  | { type: "run_started"; mode: Mode; verifying?: boolean }
  /** `reason` is a sentence for the user. `cause` marks a failure of the settings, or a pause that `until` asked for. */
  | { type: "run_ended"; outcome: Outcome; reason?: string; reasonCoded?: Coded; cause?: "settings" | "until" }
  /** `stopped` marks the text that had come when a reply was stopped. It has no calls, and its usage is not known. */
  | ({
      type: "move";
      text: string;
      /** The model's reasoning, or its provider's summary of it. */
      thoughts?: string;
      progress?: string;
      next_moves?: string[];
      calls: Call[];
      usage: Usage;
      context?: ContextUse;
      stopped?: boolean;
    } & EventScope)
  /** A request to a model that charges was stopped or broke off, so what it cost is not known. */
  | { type: "usage_unreported"; step?: string }
  | ({ type: "call_started"; call: string } & EventScope)
  | ({
      type: "call_ended";
      call: string;
      ok: boolean;
      output: string;
      files: ChangedFile[];
      diff?: string;
    } & EventScope)
  /** A new revision. `fresh` marks a plan that replaces the one before, or is the first. */
  | ({ type: "plan"; plan: Plan; fresh: boolean } & Omit<Revision, "revision">)
  | { type: "plan_started"; revision: number }
  | { type: "plan_deleted" }
  /** `branch` is set where the step runs beside others. */
  | { type: "step_started"; step: string; attempt: string; branch: boolean }
  | ({ type: "check_started"; check: string } & EventScope)
  | ({ type: "check_ended" } & CheckResult & EventScope)
  /** A run of a check beyond the one that ends its step. `step` is the step being finished, if there is one. */
  | ({ type: "extra_check"; purpose: ExtraCheckPurpose } & CheckResult & EventScope)
  /** The step's checks passed, and it goes back to the model all the same. `reason` is a sentence for the user. */
  | ({ type: "try_failed"; reason: string; reasonCoded?: Coded; check?: string; output?: string } & EventScope)
  | { type: "record"; record: StepRecord }
  /** It takes the place of the step's record; with no step, of the latest record that has none. */
  | { type: "record_changed"; why: RecordChange; record: StepRecord }
  /** The step is pending again, its files kept. */
  | { type: "step_reset"; step: string; why: string; whyCoded?: Coded }
  /** `outside` names the commands that could not be reversed. An earlier plan's step has `earlier` and no `step`. */
  | { type: "undone"; step?: string; earlier?: EarlierStep; files: ChangedFile[]; outside: string[] }
  | { type: "redone"; step?: string; earlier?: EarlierStep; files: ChangedFile[]; record?: StepRecord }
  | { type: "request"; request: UserRequest }
  /** With no `answer`, the request was withdrawn. */
  | { type: "answer"; request: string; answer?: Answer }
  | { type: "rule"; rule: Rule }
  | { type: "notice"; level: "info" | "warning"; text: string; textCoded?: Coded; step?: string };

/** A public event. `seq` rises within a session, with gaps, and `at` is in milliseconds since 1970. */
export type SessionEvent = EventBody & { seq: number; at: number };

/** Never stored. They reach those who follow a run from the process that runs it, or from anywhere if a worker does. */
export type LiveEvent =
  /** A piece of the reply under way. `restart` drops the pieces before it. The `move` event has the whole text. */
  | { type: "text"; text: string; step?: string; restart?: boolean }
  /** The same for the thoughts before a reply. */
  | { type: "thought"; text: string; step?: string; restart?: boolean }
  /** Slow work, such as a download or a wait before a retry. `checks` counts finished steps' checks that run again. */
  | { type: "status"; text: string; textCoded?: Coded; fraction?: number; checks?: { done: number; all: number } };

export type AgentEvent = SessionEvent | LiveEvent;

export type AgentEventOf<Type extends AgentEvent["type"]> = Extract<AgentEvent, { type: Type }>;

export function isStored(event: AgentEvent): event is SessionEvent {
  return "seq" in event;
}
