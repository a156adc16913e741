import type { Plan, Step } from "../plan/plan.ts";
import { finder } from "../text/finder.ts";
import type { Coded } from "../text/messages/index.ts";
import { estimateTokens } from "../text/tokens.ts";
import type { CommitIntent, FileChange } from "./changes.ts";
import type { GivenLimits } from "./commands.ts";
import type { Effort, EffortOrigin } from "./effort.ts";
import type {
  Answer,
  Call,
  CheckResult,
  EarlierStep,
  EventScope,
  Mode,
  Outcome,
  RequestBody,
  StepRecord,
  Usage,
} from "./events.ts";
import type { GuidedTry } from "./guided.ts";
import type { CallAwaitingHooks, HookedCall, RunningHooks } from "./hooks.ts";
import type {
  Claim,
  DialogueEntry,
  FirstFailure,
  ModelOrigin,
  RunParameters,
  SenderOptions,
  VerifyScope,
} from "./log.ts";
import type { Image, Message, ModelCall } from "./message.ts";
import { newOrigin, type Origin } from "./origin.ts";
import { emptyView, type SessionView } from "./view.ts";

export const MAIN = "main";

export interface Conversation {
  id: string;
  mode: Mode;
  fingerprint: string;
  recall: boolean;
  /** What follows the system prompt. */
  background?: string;
  messages: Message[];
  /** The size of the next request: the provider's last count, plus an estimate of what came since. */
  tokens: number;
  moves: number;
  /** The version of the stored rules with which it began. */
  rules: string;
  /** Folder rules and nested instructions that it has been given. */
  guidance: Set<string>;
  /** The latest attempt whose listed files it was given, and those of them that went whole. */
  listed?: { attempt: string; paths: string[] };
}

/** A call of the latest reply that has no result yet. */
export interface PendingCall {
  call: Call;
  sent: ModelCall;
  scope: EventScope;
  truncated: boolean;
  /** Set once its intent is stored. */
  started?: { mark?: string };
  /** Set once its `PreToolUse` hooks have let it through. */
  hooked?: HookedCall;
  /** Set where it is to be followed by `PostToolUse` hooks: the arguments that it ran with. */
  ranWith?: Record<string, unknown>;
}

/** One go at a step, or at a task that has no plan. */
export interface Attempt {
  id: string;
  step?: string;
  moves: number;
  claim?: Claim;
  /** The value of `moves` when the engine claimed the work for a stuck model. The model's own claim clears it. */
  presumedAt?: number;
  /** How often a check has failed, or the step was sent back for another reason. */
  tries: number;
  failure?: CheckResult;
  /** Set where the latest try failed though the step's own checks passed. */
  rejection?: { reason: string; reasonCoded?: Coded; advice: string; output?: string; findings?: Partial<StepRecord> };
  /** When work on the step first began, in any attempt. */
  since: number;
  /** The checks that have passed since the claim, on the tree where the work now is. */
  passed: Map<string, CheckResult>;
  /** Checks that the sandbox made fail, with what it blocked. */
  blocked: Map<string, string>;
  checking?: { check: string; mark?: string; since: number; hooks?: boolean };
  /** What the `Stop` hooks last said. A pass holds for one claim. */
  stopHooks?: "passed" | "blocked";
  /** The commit's message, as git's hooks left it. */
  commitMessage?: string;
  /** Steps that were merged while this one ran beside them. */
  overtakenBy: string[];
  guided?: GuidedTry;
}

/** Text for the model's next request. What a brief says anyway is dropped when a new conversation starts. */
export interface Note {
  text: string;
  images?: Image[];
  /** The project's files and folders that it attaches. */
  paths?: string[];
  inBrief: boolean;
  /** It tells of a revision of the plan. */
  revises?: boolean;
}

/** A line of work with its own conversation: the main one, or that of a parallel step. */
export interface Lane {
  id: string;
  conversation?: Conversation;
  attempt?: Attempt;
  inbox: Note[];
  calls: PendingCall[];
  /** The latest reply's calls that have their result. */
  answered: { tool: string; ok: boolean; objected?: boolean }[];
  hooking?: RunningHooks;
  afterCall?: CallAwaitingHooks;
  /** The latest calls since a file changed or the user spoke, for the detector of repeats. */
  recent: { call: Call; ok: boolean; output: string }[];
  /** Replies in a row that were of no use. */
  strikes: number;
  handover?: string;
  seen: Map<string, string>;
}

export interface Fallback extends FirstFailure {
  /** The failed work may still be in the files. */
  puttingBack: boolean;
}

/** A message of the user's that neither the model nor the hooks have seen. */
export interface UnsentMessage {
  seq: number;
  text: string;
  /** The files that it attaches. */
  paths: string[];
  /** What stands for it in the dialogue and in the lanes' inboxes. */
  entries: (DialogueEntry | Note | undefined)[];
  before: Pick<SessionState, "turnOpen" | "unread">;
}

/** What a step, over all its attempts, or a task without a plan has done. */
export interface Work {
  key: string;
  step?: string;
  changes: FileChange[];
  /** Changes beyond the limits on which the user has yet to decide. */
  beyond: FileChange[];
  outside: string[];
  /** Its changes are in a copy, not in the project. */
  inCopy: boolean;
  record?: StepRecord;
  /** When its first attempt began. */
  since?: number;
  /** For a task that the model left in order to publish or amend a plan: the revision that it made. */
  ledToRevision?: number;
  /** Its latest git commit, and how many of `changes` are committed. */
  commit?: string;
  committed?: number;
  /** How many of `changes` were once completed or committed. A later failure does not put those back. */
  settled?: number;
  /** Set from when the fallback model takes over until the work is completed. */
  fallback?: Fallback;
  /** Set for a task that the model has completed. Unlike `record`, this outlasts a change of plan. */
  completed?: boolean;
  /** The `seq` of its latest change. */
  changedAt: number;
  /** In place of `step`, once its plan is no longer the session's. */
  earlier?: EarlierStep;
  /** What an undo or a redo of it has begun to write. */
  writing?: FileChange[];
}

export interface UndoneWork extends Work {
  /** The `seq` of the undo. */
  undoneAt: number;
  /** What the undo wrote. The first release did not store that. */
  written?: FileChange[];
  /** The paths of work that was undone before it, and has been redone since. */
  redoneAround?: string[];
}

/** What is known about the checks that have run in this session. */
export interface CheckHistory {
  /** Results that hold for the project as it is. It is emptied whenever anything may have changed the project. */
  current: Map<string, CheckResult>;
  /** Counts those changes. */
  generation: number;
  /** How long each check took when it last passed, and whether it ran outside the sandbox. */
  runs: Map<string, { milliseconds?: number; outside: boolean }>;
  /** An extra check that has begun in the project itself, and has no result yet. */
  unfinished?: { check: string; mark?: string; scope: EventScope };
}

/** What a worker needs in order to go on with a run that another began. */
export interface RunSoFar {
  onWorkers: boolean;
  sender?: SenderOptions;
  verify?: VerifyScope;
  since: number;
  moves: number;
  usageBefore: Usage;
  /** The plan's length when the run first worked on it. */
  steps?: number;
  /** The known costs of its replies, in US dollars. */
  cost: number;
  /** A model that sent a reply whose cost is not known. */
  unpricedBy?: string;
  /** The milliseconds in which it did nothing but wait for a person, and since when it has done so now. */
  waited: number;
  waitingSince?: number;
}

/** Everything that the engine knows: a fold over the log. */
export interface SessionState {
  seq: number;
  view: SessionView;
  commands: Set<string>;
  /** The message that began the present task. */
  task?: string;
  dialogue: DialogueEntry[];
  /** How long the dialogue was when the plan was started. What was said before that is in the plan. */
  dialogueAtStart?: number;
  usedIds: Set<string>;
  /** Keeps counting when a plan is replaced, so that a number never names two plans. */
  revision: number;
  /** Every revision as it was published, those of replaced and deleted plans too. */
  published: Map<number, Plan>;
  started: boolean;
  origin: Origin;
  lanes: Map<string, Lane>;
  /** Least recently changed first. */
  work: Map<string, Work>;
  undone: UndoneWork[];
  /** Requests by the key under which the engine asks. */
  requests: Map<string, { id: string; lane: string; body: RequestBody; answer?: Answer }>;
  /** What a person has seen and approved. */
  approved: {
    outside: Set<string>;
    checks: Set<string>;
    hosts: Set<string>;
    secrets: Set<string>;
    /** The answer on local sockets in the sandbox, once there is one. */
    sockets?: boolean;
    /** Each step's `files`. */
    files: Map<string, string[]>;
    /** Changed tests, each with the version that was accepted. */
    tests: Map<string, string | null>;
  };
  checks: CheckHistory;
  /** Steps whose check was changed with nobody looking. */
  unreviewedChecks: Set<string>;
  parameters: { until?: string; parallel: number; apply: boolean } & Pick<
    RunParameters,
    "phase" | "require" | "check" | "commit"
  >;
  /** A commit that may or may not have reached the branch. */
  committing?: CommitIntent;
  /** When the first step or task began. */
  workBegan?: number;
  /** A set from each source that is not the plan. They hold until the user lifts them. */
  limits: GivenLimits[];
  model?: ModelOrigin & { name: string };
  fallbackModel?: { name: string; baseUrl?: string };
  effort?: EffortOrigin & { level: Effort };
  /** The user's message still awaits its end: a reply, a plan or a `finish`. */
  turnOpen: boolean;
  /** The latest turn failed, or a change of mode closed it before it had its result. */
  turnUnfinished: boolean;
  /** The user has said something that the model has not been sent. */
  unread: boolean;
  unsent: UnsentMessage[];
  /** The process that last ran the `SessionStart` hooks. */
  hooksStartedBy?: string;
  /** How the latest turn ended. */
  verdict?: { outcome: Outcome; reason?: string; reasonCoded?: Coded };
  /** A command has asked for a run, and none has begun yet. */
  due: boolean;
  /** The `seq` of the latest `wake`. */
  wokenAt: number;
  /** Set where the run that is due is only to verify. */
  verifyDue?: VerifyScope;
  /** Those that came with the latest `wake`. */
  sender?: SenderOptions;
  run?: string;
  /** Set while a run is under way. */
  runSoFar?: RunSoFar;
  /** The tools that some sender has said need approval. */
  needApproval: Set<string>;
  /** The `seq` of the latest `run_started`. */
  runStartedAt?: number;
  halt?: "paused" | "interrupted";
}

export function newLane(id: string): Lane {
  return { id, inbox: [], calls: [], answered: [], recent: [], strikes: 0, seen: new Map() };
}

export function emptyState(): SessionState {
  return {
    seq: 0,
    view: emptyView,
    commands: new Set(),
    dialogue: [],
    usedIds: new Set(),
    revision: 0,
    published: new Map(),
    started: false,
    origin: newOrigin(),
    lanes: new Map([[MAIN, newLane(MAIN)]]),
    work: new Map(),
    undone: [],
    requests: new Map(),
    approved: {
      outside: new Set(),
      checks: new Set(),
      hosts: new Set(),
      secrets: new Set(),
      files: new Map(),
      tests: new Map(),
    },
    checks: { current: new Map(), generation: 0, runs: new Map() },
    unreviewedChecks: new Set(),
    parameters: { parallel: 1, apply: false },
    needApproval: new Set(),
    limits: [],
    turnOpen: false,
    turnUnfinished: false,
    unread: false,
    unsent: [],
    due: false,
    wokenAt: 0,
  };
}

export function newWork(key: string, step: string | undefined): Work {
  return { key, step, changes: [], beyond: [], outside: [], inCopy: false, changedAt: 0 };
}

/** The lane of a parallel step that has ended reads as empty. */
export function laneOf(state: SessionState, id: string): Lane {
  return state.lanes.get(id) ?? newLane(id);
}

export function stepOf(state: SessionState, id: string | undefined): Step | undefined {
  return id === undefined ? undefined : state.view.plan?.steps.find((step) => step.id === id);
}

/** Work is kept under its step, or under its attempt where it has none. */
export function workKey({ step, attempt }: EventScope): string {
  return step === undefined ? `task ${attempt}` : `step ${step}`;
}

export function workOf(state: SessionState, attempt: Attempt): Work | undefined {
  return state.work.get(workKey({ step: attempt.step, attempt: attempt.id }));
}

export function scopeOf({ conversation, attempt }: Lane): EventScope {
  return { conversation: conversation?.id, step: attempt?.step, attempt: attempt?.id };
}

/** The plan, where it has been started and has steps left. */
export function planUnderWay(state: SessionState): Plan | undefined {
  const { plan } = state.view;
  return state.started && plan?.status !== "completed" ? plan : undefined;
}

/** Each of these must allow a write or a command. */
export function limitsOf(state: SessionState): GivenLimits[] {
  return state.view.plan ? [state.view.plan.limits, ...state.limits] : state.limits;
}

/** The size of the lane's next request: its conversation, and what waits in its inbox. */
export function contextUsed({ conversation, inbox }: Lane): number {
  return inbox.reduce((sum, note) => sum + estimateTokens(note.text, note.images?.length), conversation?.tokens ?? 0);
}

const findRecord = finder((record: StepRecord) => record.step);

export function recordOfStep({ view }: SessionState, step: string | undefined): StepRecord | undefined {
  return findRecord(view.records, step);
}

/** Whether a person has seen this check: in a plan that they started, or typed after `--check`. */
export function isApprovedCheck({ approved, parameters }: SessionState, check: string): boolean {
  return approved.checks.has(check) || (parameters.check?.command === check && parameters.check.approved);
}
