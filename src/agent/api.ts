import type { LanguageModelV3 } from "@ai-sdk/provider";
import type * as z from "zod";
import type { FormatName } from "../plan/file/plan-file.ts";
import type { Plan } from "../plan/plan.ts";
import type { Patch } from "../session/changes.ts";
import type { Attachment, Command, GivenLimits, Requirement } from "../session/commands.ts";
import type { Effort } from "../session/effort.ts";
import type { AgentEvent, Mode, Outcome, Rule, StepRecord, Usage, UserRequest } from "../session/events.ts";
import type { HookEvent } from "../session/hooks.ts";
import type { SessionFilter, SessionSummary } from "../session/summary.ts";
import type { StepUsage } from "../session/usage.ts";
import type { SessionView } from "../session/view.ts";
import type { Coded } from "../text/messages/index.ts";
import type { Price } from "../text/prices.ts";
import type { McpServer } from "../tools/mcp/server.ts";

export type { McpServer, Price, SessionFilter };

/** What a tool is told about the call. */
export interface CallContext {
  /** Unique, and the same after a restart: usable as an idempotency key. */
  callId: string;
  session: string;
  /** Whose call it is: the key that the session is kept under, if there is one. */
  key?: string;
  step?: string;
  signal: AbortSignal;
  /** Where the project's files are for this call: in a parallel step, its own copy. */
  folder?: string;
}

export interface Tool<Args extends z.ZodObject = z.ZodObject, Result = unknown> {
  /** Letters, digits, `_` and `-`, at most 64. */
  name: string;
  description: string;
  args: Args;
  /** Checks what `run` returns, and drops the fields that it does not name. */
  result?: z.ZodType<Result>;
  /** Only a read-only tool is offered, or callable, in Plan mode. */
  readOnly?: boolean;
  /** A person must approve each call. */
  needsApproval?: boolean;
  /** The model is sent a string as it is, and anything else as JSON. A throw is sent as the call's failure. */
  run(args: z.output<Args>, context: CallContext): Result | Promise<Result>;
}

/** A check that is a function. It fails by returning `false`, by returning `passed: false`, or by throwing. */
export type CheckFunction = (claim: {
  session: string;
  key?: string;
  step: string;
  summary: string;
  output?: string;
  signal: AbortSignal;
}) => CheckVerdict | Promise<CheckVerdict>;

export type CheckVerdict = boolean | { passed: boolean; output?: string };

/** An editor's unsaved text. Paths are absolute. */
export interface Buffers {
  /** The text that the editor holds, or `undefined` to use the file on disk. */
  read(session: string, path: string): Promise<string | undefined>;
  /** Called before a file tool changes the file. Text that the editor saves now stays the user's, and outlasts an undo. */
  save?(session: string, path: string): Promise<void>;
  /** Called after a file tool has saved new text over a buffer that differed from the disk. */
  write?(session: string, path: string, text: string): Promise<void>;
}

/** Commands that run at an event, as Claude Code's settings write them. See docs/hooks.md. */
export type Hooks = {
  [Event in HookEvent]?: {
    matcher?: string;
    hooks: {
      type?: "command";
      command: string;
      args?: string[];
      if?: string;
      /** In seconds. */
      timeout?: number;
      async?: boolean;
      /** Run it as the user, not in the sandbox. */
      outside?: boolean;
    }[];
  }[];
};

export interface AgentOptions {
  /** `provider/name`, or an AI SDK model. With none: a provider whose key is set, a running Ollama, then `local`. */
  model?: string | LanguageModelV3;
  /** The model for Plan mode. */
  planModel?: string | LanguageModelV3;
  /** Does a step again from its start, once `model` has failed at it or is stuck. `"none"` turns it off. */
  fallbackModel?: string | LanguageModelV3;
  /** How much the model reasons. The session keeps it. The default is `auto`. */
  effort?: Effort;
  /** The effort for Plan mode. */
  planEffort?: Effort;
  baseUrl?: string;
  /** Added to each request to the provider that `baseUrl` is for. An empty value removes a header. They are never stored. */
  headers?: Record<string, string>;
  wire?: "tools" | "schema";
  /** The context window, in tokens. */
  context?: number;
  /** By `provider/name`. They take the place of the bundled price list's. */
  prices?: Record<string, Price>;
  /** Added to the system prompt. */
  instructions?: string;
  tools?: Tool[];
  /** A step whose `check` is one of these names runs that function. */
  checks?: Record<string, CheckFunction>;
  mcpServers?: Record<string, McpServer>;
  /** They need a project, and run after those of the settings. */
  hooks?: Hooks;
  /** A folder. It brings the project's tools, the sandbox and snapshots. */
  project?: string;
  buffers?: Buffers;
  /**
   * `"memory"`, the path of a SQLite file, or a `postgres://` URL. The default is the state folder with a project, and
   * memory without.
   */
  store?: string;
  /** With `"workers"`, runs are queued in a Postgres store for the processes that call `work`. See docs/deploying.md. */
  runOn?: "sender" | "workers";
  /** What sessions and rules are kept under. The default is the project's path. */
  key?: string;
  /** Also read `WAYMARK_*`, the project's `waymark.json` and the user's, as the command does. */
  settings?: boolean;
  /** In place of `process.env`. */
  env?: Record<string, string | undefined>;
  limits?: GivenLimits;
  /** Command prefixes that may run outside the sandbox. */
  allow?: string[];
  /** Accept amendments and downloads without asking. */
  yes?: boolean;
  /** A person is there to answer: a run waits for them, where it would otherwise end as `waiting`. */
  attended?: boolean;
  /** Budgets. Each pauses a run that reaches it. */
  maxMoves?: number;
  maxTokens?: number;
  maxMinutes?: number;
  /** In US dollars. A model whose price is unknown is then sent nothing. */
  maxCost?: number;
  /** How often a step's check may fail before the step does. The default is 3. */
  tries?: number;
  /** Whether the engine leads the model through each step, file by file. By default it does for small or stuck models. */
  guided?: boolean;
  /** Makes anything less than this a failed try, and in the end a failed run. The session keeps it. */
  require?: Requirement;
  /** A command, or the name of a check, that must pass after every step, and after a task with no plan. The session keeps it. */
  check?: string;
  /** `false` turns the extra runs of checks off: no step is proved, and no finished step's check runs again by itself. */
  proof?: boolean;
  /** Globs of further files that are tests. */
  tests?: string[];
  /** Make a git commit of each step once it has passed, and of a task with no plan. The session keeps it, until `false`. */
  commit?: boolean;
}

export interface RunResult {
  outcome: Outcome;
  session: string;
  plan?: Plan;
  /** Why it stopped, as a sentence for the user. */
  reason?: string;
  reasonCoded?: Coded;
  /** Marks a failure of the settings, or a pause that `until` asked for. */
  cause?: "settings" | "until";
  /** The model's closing reply, or the output of the last work that had one. */
  output?: string;
  records: StepRecord[];
  /** What the run waits for. */
  requests: UserRequest[];
  /** Of this run alone. */
  usage: Usage;
  /** What each step of the plan has used, in this run and earlier ones. */
  stepUsage?: StepUsage[];
}

/** A run starts at once, whether or not its events are read. A refused command rejects both. */
export interface Run extends AsyncIterable<AgentEvent> {
  readonly result: Promise<RunResult>;
}

export interface RunOptions {
  /** Aborting interrupts the run and leaves the session resumable. */
  signal?: AbortSignal;
}

export interface MessageOptions extends RunOptions {
  attachments?: Attachment[];
}

export interface FromOptions extends MessageOptions {
  /** Where the file is, relative to the project. Its companions and `tick` need it. */
  path?: string;
  /** What else the model should know. */
  guidance?: string;
  /** Plan from its text, even where it reads as a plan. */
  asDocument?: boolean;
}

export interface CourseOptions extends RunOptions {
  /** Tick finished steps in the file that the plan came from. The session keeps it, until `false`. */
  tick?: boolean;
  /** Pause once this step, by id or number, has ended. */
  until?: string;
  /** Run only this phase, by number or title, and then pause. `next` is the first that has steps left. */
  phase?: string;
  /** Skip the optional steps that the run would reach. Without this they run like any other. */
  skipOptional?: boolean;
  parallel?: number;
}

export interface ResumeOptions extends CourseOptions {
  /** Answers a question, or is sent to the model. It never approves. */
  message?: string;
  /** Decides the oldest request, or the one that `request` names. */
  approve?: boolean;
  /** The id of the request that the person saw. If it is no longer open, the call rejects with `not_found`. */
  request?: string;
  /** With `approve`: allow the command's prefixes in this project from now on. */
  always?: boolean;
  /** A step, by id or number, to retry or to skip first. */
  retry?: string;
  skip?: string;
}

export interface Session {
  readonly id: string;
  /** Chat mode. */
  ask(question: string, options?: MessageOptions): Run;
  /** Plan mode. A further call is feedback on the plan. */
  plan(task: string, options?: MessageOptions): Run;
  /**
   * Plan mode, in a session that has had no plan. A file that reads as a plan keeps all that it says, and is given the
   * files and checks that it lacks. Any other is planned from, and kept in the notes. See docs/carrying-out.md.
   */
  planFrom(file: string | Uint8Array, options?: FromOptions): Run;
  /** Agent mode. With `plan`, it plans first and goes straight on. */
  run(task: string, options?: MessageOptions & { plan?: boolean; parallel?: number }): Run;
  /** Starts the revision that the user saw. */
  apply(options: CourseOptions & { revision: number }): Run;
  /** Goes on after any stop, and retries failed steps. */
  resume(options?: ResumeOptions): Run;
  /**
   * Runs the completed steps' checks on the project as it is, with no model, and refreshes their marks. The outcome is
   * `failed` if one fails or cannot be run. With `outdated`, it runs only those whose marks may no longer be right, and
   * fails only where `require` is not met.
   */
  verify(options?: RunOptions & { outdated?: boolean }): Run;
  /**
   * Stores a command, or rejects with a `WaymarkError`. Where it calls for work and no run is under way, one starts in
   * the background, and `true` says that a `run_ended` event is to come. A repeated `id` does nothing.
   */
  send(command: Command, options?: { id?: string }): Promise<boolean>;
  /** The events after `after`, then new ones from any process until the signal aborts, unless `follow` is false. */
  events(options?: { after?: number; follow?: boolean; signal?: AbortSignal }): AsyncIterable<AgentEvent>;
  view(): Promise<SessionView>;
  /** What a message had attached: `seq` is its event's, and `index` a place in that event's `attachments`. */
  attachment(seq: number, index: number): Promise<Attachment>;
  /** The plan's limits and the session's, a set from each source. Every set must allow a write or a command. */
  limits(): Promise<GivenLimits[]>;
  /** A unified diff of one step, by id or number, or of all the session's work. `1:2` is step 2 of its first plan. */
  diff(step?: string): Promise<string>;
  /**
   * One file of that diff, as its whole text before and after. `null` is no file. It rejects for a file that was not
   * changed, is not text, or is no longer kept.
   */
  compare(path: string, step?: string): Promise<{ before: string | null; after: string | null }>;
  /** The same changes for `git apply`: exact to the byte in any encoding, binary files included. */
  patch(step?: string): Promise<Patch>;
  /**
   * Runs a person's own shell command in the project, with no sandbox and no limits. It holds the project meanwhile, and is
   * refused while a run does, so that its changes never count as a step's. Nothing is stored, and the model is not told.
   */
  shell(
    command: string,
    options?: RunOptions & { onOutput?(soFar: () => string): void },
  ): Promise<{ code: number; output: string }>;
  /** The work and its proof as Markdown for a pull request. It runs no check: `verify` refreshes the marks. */
  report(): Promise<string>;
  /** The plan as a file, with its ticks, summaries and file hashes. `importPlan` knows it again. */
  exportPlan(): Promise<string>;
  /**
   * A new session with a copy of this revision of the plan, and the dialogue that led to it. Finished steps stay
   * finished, though no longer verified; all others are pending.
   */
  fork(options: { revision: number }): Promise<Session>;
}

export interface Rules {
  /** All rules, or those about one subject. */
  list(filter?: { about?: string }): Promise<Rule[]>;
  add(text: string, options?: { about?: string }): Promise<Rule>;
  /** Whether there was such a rule. */
  remove(id: string): Promise<boolean>;
}

export interface ModelChoices {
  /** What a new session would use. */
  current: string;
  /** The effort that it would have, where one is set. */
  effort?: Effort;
  /** Names that the settings, the connected model, the keys, a running Ollama and the local folder make available. */
  available: string[];
  /** False where nothing is set up, so that `current` must first be downloaded. */
  ready: boolean;
}

/** A command file or a skill. A message that starts with `/name` calls it, with the rest as its arguments. */
export interface CustomCommand {
  name: string;
  description: string;
  /** Its arguments, as its author describes them. */
  hint?: string;
  file: string;
  /** It cannot be used, and `description` says why. */
  broken?: boolean;
}

export interface WorkOptions {
  /** How many sessions this process runs at once. The default is 10. */
  concurrency?: number;
  /** Once it aborts, each session is handed over after the call in hand. */
  signal?: AbortSignal;
  /** How long a worker may be silent before its sessions go on elsewhere. The default is 10. */
  leaseSeconds?: number;
  /** Told of what the worker waits out or works around, such as a database that is down. */
  onError?(error: Error): void;
}

/** An agent's sessions and rules under one key. */
export type KeyedAgent = Omit<Agent, "forKey" | "work" | "close">;

export interface Agent {
  /** `mcpServers` are added for this session, in this process. */
  createSession(options?: { mcpServers?: Record<string, McpServer> }): Promise<Session>;
  /** By id, or by a start of one that is unique. */
  openSession(id: string, options?: { mcpServers?: Record<string, McpServer> }): Promise<Session>;
  /**
   * A session for a plan file: the one that had or wrote the same content, unless there is none or `newSession` is set.
   * `changed` names the steps' files that differ from when the plan was saved. `path` helps to tell the file's `format`.
   * Show the `warnings`, which say where the reading is doubtful, before the plan is started.
   */
  importPlan(
    file: string | Uint8Array,
    options?: { path?: string; newSession?: boolean },
  ): Promise<{ session: Session; changed: string[]; format: FormatName; warnings: string[] }>;
  /** Latest first. With no filter, all of them. */
  sessions(filter?: SessionFilter): Promise<SessionSummary[]>;
  deleteSession(id: string): Promise<void>;
  /**
   * Deletes the sessions in which nothing has happened for that many days, unless they are running, and shrinks the
   * store. It returns them. With `dryRun` it only returns them.
   */
  pruneSessions(options: { olderThanDays: number; dryRun?: boolean }): Promise<SessionSummary[]>;
  /** The folders that have sessions or rules and no longer exist, most recently used first. */
  missingFolders(): Promise<string[]>;
  /**
   * Takes over the sessions, rules and snapshots of one of those, as the project's old place. A rename within one disk
   * needs no call: it is noticed when the agent is made.
   */
  adopt(folder: string): Promise<void>;
  readonly rules: Rules;
  /** The project's custom commands and, with `settings`, the user's. */
  commands(): Promise<CustomCommand[]>;
  models(): Promise<ModelChoices>;
  /** The effort that the next run of that session, or of a new one, would have in each mode. */
  efforts(session?: string): Promise<Record<Mode, Effort | undefined>>;
  /** The project's files and folders (those end in `/`) that best match, for completing `@`. */
  findPaths(query: string, limit?: number): Promise<string[]>;
  /** The same agent for another key, such as a tenant's. It shares the connections, and costs nothing to make. */
  forKey(key: string): KeyedAgent;
  /** Runs queued sessions of every key, until the signal or `close`. It needs `runOn: "workers"`. */
  work(options?: WorkOptions): Promise<void>;
  /** Interrupts the runs that this process has, or as a worker hands them over at once, and frees what the agent holds. */
  close(): Promise<void>;
}
