import type { Plan } from "../plan/plan.ts";
import type { Coded } from "../text/messages/index.ts";
import type { CommitIntent, FileChange } from "./changes.ts";
import type { Attachment, GivenLimits, Requirement } from "./commands.ts";
import type { EffortOrigin } from "./effort.ts";
import type { EventBody, EventScope, Mode, Outcome, SessionEvent, StepRecord } from "./events.ts";
import type { GuidedMove } from "./guided.ts";
import type { HookEvent, HookOutcome } from "./hooks.ts";
import type { Image, ModelCall } from "./message.ts";

/** What the model says when it calls `finish`. */
export interface Claim {
  outcome: "completed" | "failed";
  summary: string;
  output?: string;
}

/** How a run is to proceed. Absent fields stay as they were, and `null` clears one. */
export interface RunParameters {
  until?: string | null;
  /** The title of the one phase to run. It goes with `until`: giving that anew clears it. */
  phase?: string;
  parallel?: number;
  /** Start the plan as soon as it is published. */
  apply?: boolean;
  /** Added to the session's. The first release stored them as one set, in `limits`. */
  limitSets?: GivenLimits[];
  limits?: GivenLimits;
  require?: Requirement;
  /** Run after every step, and after a task with no plan. It is `approved` where a person typed it. */
  check?: { command: string; approved: boolean };
  /** Make a git commit of each step that passes. */
  commit?: boolean;
}

export interface Budget {
  moves?: number;
  tokens?: number;
  minutes?: number;
  cost?: number;
}

/** The options of a command's sender that hold for the run, though a worker runs it. */
export interface SenderOptions {
  budget: Budget;
  attended?: boolean;
  /** Its tools that need approval. The session keeps them, whatever a worker or a later sender has. */
  needApproval?: string[];
  /** Hashes of its options that count only on a worker, which warns where its own differ. */
  expects?: Record<string, string>;
}

/** What a run that only verifies looks at: every finished step, or those whose mark may be out of date. */
export type VerifyScope = "all" | "outdated";

export interface DialogueEntry {
  role: "user" | "assistant" | "note";
  text: string;
  attachments?: Attachment[];
  /** The project's files and folders among the attachments. */
  paths?: string[];
  /** What the custom command that it calls asks for. */
  meaning?: string;
}

/** Files that a call or a check changed. */
export interface Effects {
  changes: FileChange[];
  /** The paths among them that the limits do not allow. */
  beyond: string[];
}

/** Whether the session's model was picked in a face, set by flags or settings, or found on the machine. */
export interface ModelOrigin {
  origin: "picked" | "set" | "found";
  /** For one that was picked: the model that the flags named at the time. Other flags override the pick. */
  over?: string;
  baseUrl?: string;
}

/** Why work passed to the fallback model. */
export interface FirstFailure {
  /** The model that failed. */
  from: string;
  /** A sentence or a few. */
  why: string;
  /** What its last check printed. */
  output?: string;
}

/** What the engine stores with a public event, under `inner`, and never shows. */
interface Inner {
  message: { attached: Attachment[]; seen: Record<string, string>; meaning?: string };
  model: ModelOrigin;
  effort: EffortOrigin;
  run_started: { run: string; onWorkers?: boolean };
  run_ended: { again: boolean };
  move: {
    lane: string;
    calls: ModelCall[];
    raw?: unknown;
    truncated?: boolean;
    handover?: string;
    guided?: GuidedMove;
  };
  call_started: { lane: string; mark?: string; outside?: string };
  call_ended: {
    lane: string;
    effects?: Effects;
    seen?: Record<string, string>;
    guidance?: string[];
    strike?: boolean;
    images?: Image[];
  };
  plan: { seenByPerson: boolean; lane?: string };
  plan_started: { byPerson: boolean };
  /** `hooks` marks a run of git's commit hooks, which is stored as a check. */
  check_started: { lane: string; mark?: string; outside: boolean; hooks?: boolean };
  /** A check that was `blocked` by the sandbox or `cut` short costs no try. Nor do hooks: a `try_failed` follows their refusal. */
  check_ended: { lane: string; effects?: Effects; blocked?: string; cut?: boolean; hooks?: { message: string } };
  /** `settled`: no second run follows, so this is the check's result for the tree as it is. */
  extra_check: { lane: string; effects?: Effects; settled?: boolean };
  /** `advice` is for the model. `findings` go into the record if the step then fails. */
  try_failed: { lane: string; advice: string; findings?: Partial<StepRecord> };
  undone: { work: string; record?: StepRecord };
  redone: { work: string };
  request: { key: string; lane: string };
}

type WithInner<Body> = Body extends { type: infer Type }
  ? Type extends keyof Inner
    ? Body & { inner: Inner[Type] }
    : Body & { inner?: undefined }
  : never;

type PrivateBody =
  /** There is work to do. */
  | { type: "wake"; course?: RunParameters; verify?: VerifyScope; sender?: SenderOptions }
  /** A worker goes on with the run under way. `run` is the run's id from now on. */
  | { type: "run_taken_over"; run: string }
  /** From a worker's own options. */
  | ({ type: "worker_requires" } & Pick<RunParameters, "require" | "check">)
  | { type: "halt"; how: "paused" | "interrupted" }
  /** From the session that this one was forked from. */
  | ({ type: "inherited"; dialogue: DialogueEntry[] } & Pick<
      RunParameters,
      "limitSets" | "limits" | "require" | "check" | "commit"
    >)
  | { type: "limit_lifted"; limit: string }
  /** Adds to what is known of where the plan came from. */
  | { type: "origin"; file?: string; authored?: Plan; tick?: boolean }
  /** These steps are now written in the file as completed, or not. `was` comes with a file's first event. */
  | {
      type: "ticked";
      file: string;
      steps?: [id: string, done: boolean][];
      was?: [id: string, marks: string[]][];
      boxless?: string[];
      aside?: boolean;
    }
  | {
      type: "conversation_started";
      lane: string;
      id: string;
      mode: Mode;
      /** Of the model, the system prompt and the tools, which are fixed within a conversation. */
      fingerprint: string;
      recall: boolean;
      brief: string;
      /** In Chat, `brief` is the user's own message, and this is the rest. It goes after the system prompt. */
      background?: string;
      images: Image[];
      /** Tokens that the system prompt and the tools take. */
      overhead: number;
      /** The version of the stored rules. */
      rules?: string;
      /** The keys of the folder rules and nested instructions in the brief. */
      guidance?: string[];
    }
  /** The lane's inbox, as it was sent. */
  | { type: "told"; lane: string; text: string; images: Image[]; guidance?: string[] }
  /** The step's listed files. `seen` has those that went whole. */
  | { type: "files_sent"; lane: string; text: string; seen: Record<string, string>; guidance: string[] }
  /** For the model, with its next request. A `strike` answers a reply that was of no use. */
  | { type: "note"; lane: string; text: string; strike?: boolean; inBrief?: boolean }
  /** An extra check is about to run in the project itself, where it may change files. */
  | ({ type: "extra_check_started"; check: string; mark?: string; outside: boolean } & EventScope)
  /** The user's hooks for one event are about to run. They have a scope, and marks, where what they change is kept. */
  | ({ type: "hooks_started"; lane: string; event: HookEvent; marks: string[] } & EventScope)
  /** With no `outcome` they were interrupted. `outside` are the commands that ran outside the sandbox. */
  | ({
      type: "hooks_ended";
      lane: string;
      outcome?: HookOutcome;
      effects?: Effects;
      seen?: Record<string, string>;
      outside?: string[];
    } & EventScope)
  /** The call whose result comes next has `PostToolUse` hooks, which are to be given these arguments. */
  | { type: "hooks_due"; lane: string; call: string; args: Record<string, unknown> }
  | { type: "commit_started"; intent: CommitIntent }
  | { type: "commit_ended"; made: boolean }
  | { type: "task_started"; attempt: string }
  /** From here on, the engine leads this model through the lane's attempt. */
  | { type: "guided_started"; lane: string; model: string }
  /** A `presumed` claim is the engine's, for a model that is stuck. */
  | { type: "claimed"; lane: string; claim: Claim; presumed?: boolean }
  /** The checks of a presumed claim passed, and did not prove it. */
  | { type: "claim_dropped"; lane: string }
  /** The session's fallback model, which later runs go on with. With no `model`, it has none. */
  | { type: "fallback_model"; model?: { name: string; baseUrl?: string } }
  /** Failed work is about to be put back, for the fallback model. */
  | ({ type: "fallback_started"; fallback: FirstFailure } & EventScope)
  /** That is done, but for the `kept` files. `task` is the next attempt of work that has no step. */
  | { type: "put_back"; work: string; lane: string; kept: string[]; task?: string }
  /** Unless it is `final`, a message that came meanwhile opens the next turn at once. */
  | { type: "turn_ended"; outcome: Outcome; reason?: string; reasonCoded?: Coded; final?: boolean }
  /** `resume` took up a turn that had failed, or that a change of mode had closed. */
  | { type: "turn_reopened" }
  /** The user's choice on changes beyond the limits; `reverted` is empty where they were kept. */
  | { type: "limits_settled"; work: string; reverted: FileChange[] }
  /** What an undo or a redo is about to write. */
  | { type: "reversal_started"; work: string; redo: boolean; changes: FileChange[] }
  /** A parallel step's changes, rebased onto the project or (`branch`) onto a new copy of it. */
  | { type: "placed"; work: string; where: "project" | "branch"; changes: FileChange[] };

/** An event about to be stored. */
export type NewEvent = WithInner<EventBody> | PrivateBody;

/** A stored event. `seq` counts from 1 without gaps, and `command` is the id of the command that caused it. */
export type LogEvent = NewEvent & { seq: number; at: number; command?: string };

export type EventOf<Type extends NewEvent["type"]> = Extract<LogEvent, { type: Type }>;

const PRIVATE: Record<PrivateBody["type"], true> = {
  wake: true,
  run_taken_over: true,
  worker_requires: true,
  halt: true,
  inherited: true,
  limit_lifted: true,
  origin: true,
  ticked: true,
  conversation_started: true,
  told: true,
  files_sent: true,
  note: true,
  extra_check_started: true,
  hooks_started: true,
  hooks_ended: true,
  hooks_due: true,
  commit_started: true,
  commit_ended: true,
  task_started: true,
  guided_started: true,
  claimed: true,
  claim_dropped: true,
  fallback_model: true,
  fallback_started: true,
  put_back: true,
  turn_ended: true,
  turn_reopened: true,
  limits_settled: true,
  reversal_started: true,
  placed: true,
};

function isPrivate(event: LogEvent): event is LogEvent & PrivateBody {
  return event.type in PRIVATE;
}

/** The public projection of a stored event, if it has one. */
export function toPublic(event: LogEvent): SessionEvent | undefined {
  if (isPrivate(event)) return undefined;
  const { inner, command, ...shown } = event;
  return shown;
}
