import type { FileChange } from "../session/changes.ts";
import type { GivenLimits } from "../session/commands.ts";
import type { Effort } from "../session/effort.ts";
import type { LiveEvent, Mode, RequestBody, Usage } from "../session/events.ts";
import type { Image, Message, ModelCall } from "../session/message.ts";
import type { Seen } from "../session/seen.ts";
import type { Coded, Words } from "../text/messages/index.ts";
import type { HookTools } from "./hooks/port.ts";
import type { Repository } from "./repository-port.ts";
import type { PlanFiles } from "./ticks/port.ts";

export type JsonSchema = Record<string, unknown>;

// The model

export interface ToolSpec {
  name: string;
  description: string;
  /** An object at the root, with `progress` and `next_moves` first. */
  schema: JsonSchema;
}

export interface ModelRequest {
  /** Within one conversation, `system` and `tools` are fixed and `messages` only grows at its end. */
  conversation: string;
  system: string;
  /** Empty in Chat mode. Where `finish` is not among them, a reply of text alone must be possible. */
  tools: ToolSpec[];
  messages: readonly Message[];
  /** The default is `auto`. */
  effort?: Effort;
  /** The server's own where it is absent. It also turns a penalty on repetition off, which would spoil a copy. */
  temperature?: number;
  maxOutputTokens?: number;
}

export interface ModelHooks {
  signal: AbortSignal;
  live(event: LiveEvent): void;
  /** Tells the user, and is stored. */
  notice(text: Words): void;
  /** Called before `reply` returns, if a request that may be charged for ended without a report of its usage. */
  unreported?(): void;
}

export interface ModelReply {
  kind: "reply";
  text: string;
  thoughts?: string;
  calls: ModelCall[];
  /** Set where the model seems to have tried a call that cannot be run: what to tell it. Such a reply is no answer. */
  badCall?: string;
  raw?: unknown;
  usage: Usage;
  /** The reply hit the output limit, so its calls must not run. */
  truncated: boolean;
  /** It is `truncated` because it kept repeating itself. */
  looped?: boolean;
}

export interface ModelFailure {
  kind: "failure";
  /** `overflow`: the prompt does not fit. `settings`: a key, a name or an address is wrong. */
  cause: "overflow" | "refusal" | "settings" | "unavailable" | "aborted";
  /** One sentence for the user that says what to do. */
  message: string;
  messageCoded?: Coded;
  /** The part of the setup that is at fault, where that is known. */
  about?: "address" | "key" | "model";
}

/** Where a model's cost comes from: the user's `prices`, the provider's replies, or the bundled price list. */
export type Charging = "stated" | "reported" | "listed" | "free" | "unknown";

/** Failure and abort are values: no method rejects. Retries and the choice of wire happen behind this port. */
export interface Model {
  /** `provider/name`. */
  readonly id: string;
  /** The context window in tokens. It may change once `prepare`, `lookUp` or `reply` has learnt better. */
  readonly window: number;
  /** Looks the model's price and window up now. That takes a moment, so otherwise it is done after the first reply. */
  lookUp?(): Promise<Charging>;
  /** How moves are carried. It may change once a server has refused tools. */
  readonly wire?: "tools" | "schema";
  /** The number of parameters, where the server or the weights tell it. Call it after `prepare`. */
  parameters?(): Promise<number | undefined>;
  /** Called before each run's first request, and cheap after the first time. It downloads only where `mayDownload`. */
  prepare(
    hooks: ModelHooks,
    mayDownload: boolean,
  ): Promise<{ kind: "ready" } | { kind: "download"; what: string } | ModelFailure>;
  reply(request: ModelRequest, hooks: ModelHooks): Promise<ModelReply | ModelFailure>;
  close(): Promise<void>;
}

// Tools

export interface ToolContext {
  /** Unique, and the same after a restart: usable as an idempotency key. */
  callId: string;
  session: string;
  /** What the session is kept under. */
  key?: string;
  step?: string;
  mode: Mode;
  signal: AbortSignal;
  /** Where the project's files are for this call: in a parallel step, its copy. */
  folder?: string;
  /** Each of these must allow a write or a command. */
  limits: GivenLimits[];
  /** What needs no further consent: command prefixes (`*` is all), hosts and secret files; and the answer on local sockets. */
  granted: { prefixes: string[]; hosts: string[]; secrets: string[]; sockets?: boolean };
  /** Each file as the model last saw it, by path. */
  seen: ReadonlyMap<string, Seen>;
  /** The tokens that the result may take. A longer one loses its middle, so a tool that can page should. */
  room: number;
}

export interface ToolResult {
  ok: boolean;
  /** Written for the model, and bounded in size. */
  text: string;
  /** Shown to a model that sees. One that does not is told that they were left out. */
  images?: Image[];
  /** Files that the model now knows, by path. Their folders' rules come with the result. */
  seen?: Record<string, Seen>;
  /** What only the user can mend. They are told once in a run. */
  warning?: string;
  /** It left a process running. */
  lingers?: boolean;
}

/** What a valid call is about to do. Working it out has no side effect. */
export interface Action {
  /** The engine runs the action only once a person has approved this. */
  consent?: RequestBody;
  /** What the engine must snapshot around it: these project paths, or the whole tree. */
  writes?: string[] | "tree";
  /** The command, where it will run outside the sandbox. */
  outside?: string;
  run(): Promise<ToolResult>;
}

export interface Tool<Context = ToolContext> {
  name: string;
  /** Its name for hooks, where that differs and is not that of a built-in tool. */
  alias?: string;
  description: string;
  /** The arguments, without the look-ahead. An object at the root. */
  schema: JsonSchema;
  /** Look-ups and commands are offered in Plan mode, where a command must see to it that nothing is kept. */
  effect: "lookup" | "command" | "change";
  /** What is wrong with these arguments, written for the model, if anything is. */
  validate(args: Record<string, unknown>): string | undefined;
  /** Takes valid arguments. A result in place of an action is a refusal. A throw is told to the model as a failure. */
  prepare(args: Record<string, unknown>, context: Context): Promise<Action | ToolResult>;
}

// Snapshots and checks

/** The state of some files or of the tree, to compare with later. Short, opaque, and good after a restart. */
export type Mark = string;

export interface CheckRun {
  passed: boolean;
  /** The head and tail of what it printed, and its exit code where that is not 0. */
  output: string;
  /** Set where the failure looks like the sandbox's doing: a few words on what was blocked. */
  blocked?: string;
}

/** The commands of one run. Every process that they start ends with the run. */
export interface Commands {
  /** Why there is no sandbox, as a sentence for the user; `undefined` where there is one. */
  whyNoSandbox(): Promise<string | undefined>;
  /** The prefixes that the command's parts need beyond these. Empty where they cover it all. */
  uncovered(command: string, prefixes: string[]): Promise<string[]>;
  /** The first of these prefixes that any part of the command matches. */
  barredBy(command: string, prefixes: string[]): Promise<string | undefined>;
  /** `secrets` are the secret files that the user has let the run read. */
  check(
    command: string,
    options: { outside: boolean; secrets?: string[]; sockets?: boolean; signal: AbortSignal },
  ): Promise<CheckRun>;
  /** For the model: the background commands that have ended since this was last asked. */
  news(): string[];
}

export interface ThrowAwayOptions {
  /** What `rebase` returned. The files are written in the copy only, and are newer than anything built from them. */
  changes: FileChange[];
  /** Ignored files to leave out. */
  without?: string[];
  /** Run in the run's own sandbox, where its servers and its temporary files are. Otherwise the check gets a new one. */
  shareSandbox?: boolean;
  secrets: string[];
  sockets?: boolean;
  timeoutMs: number;
  signal: AbortSignal;
}

/** What tells tests from code, besides the conventions. */
export interface TestHints {
  /** The scripts that these run are tests too. */
  checks: string[];
  /** The step's `files`, and its words. A program that it lists or names is what it is there to write. */
  listed: string[];
  description: string;
  globs: string[];
}

/** Changes in two parts. Inverting a part takes it out: a manifest can be in both, each time with only that part of it. */
export interface SeparatedChanges {
  code: FileChange[];
  tests: FileChange[];
}

/** What the extra runs of checks need. It is loaded on first use. */
export interface ProofTools {
  /**
   * Runs a check on a throw-away copy of the project, ignored files included. `built` says that it wrote more than
   * caches there. Call it only where `whyNoCopies` gives no reason.
   */
  checkOnCopy(command: string, options: ThrowAwayOptions): Promise<CheckRun & { built: boolean }>;
  separate(changes: FileChange[], hints: TestHints): Promise<SeparatedChanges>;
  /** The files in which these changes mark more tests as skipped, or as expected to fail. */
  withNewSkips(changes: FileChange[]): Promise<string[]>;
  /** Ignored files, other than caches, that were written since that time: builds and installed packages. */
  ignoredSince(time: number): Promise<string[]>;
  /** Those of the paths that the project ignores. */
  ignoredAmong(paths: string[]): Promise<string[]>;
  exists(path: string): boolean;
}

/** One of a step's files: all of its text, or a few words on why not. `link` is its listed name, where that leads to `path`. */
export type ListedFile = { path: string } & ({ text: string; seen: Seen; link?: string } | { withheld: string });

export interface Conflict {
  path: string;
  /** The clashing lines, or a sentence where there are none to show. */
  detail: string;
  detailCoded?: Coded;
}

/** What happened to the files since a mark. */
export interface Changes {
  changes: FileChange[];
  /** Files that changed, but whose change cannot be undone. */
  skipped: string[];
  /** Files that were last changed after the run that made the mark had ended, and so are not among the changes. */
  later?: string[];
  /** The mark's snapshot is damaged or pruned, so anything may have changed. */
  unknown?: boolean;
}

/** What is at a path. `path` has its links followed. `unsaved` text is an editor's, and is not on the disk. */
export type FileText = { path: string; secret?: boolean } & (
  | { kind: "text"; text: string; seen: Seen; unsaved?: boolean }
  | { kind: "missing" | "folder" | "binary" | "huge" | "special" | "unreadable" }
);

/** A project, opened for one run. Once the run's fence has failed, it writes nothing and starts no command. */
export interface Workspace {
  /** Where its files are. */
  readonly dir: string;
  /** The tools that work on these files. A copy has the same ones, which work on the copy. */
  readonly tools: Tool[];
  readonly commands: Commands;
  /** For the brief: the platform and the top of the file tree. */
  describe(): Promise<string>;
  /** What these paths, folders and globs stand for. It withholds all that `read_file` would refuse or ask about. */
  listedFiles(names: string[], signal: AbortSignal): AsyncIterable<ListedFile>;
  /** For an absolute path that is made up: the `named` or existing path of the project with which it ends. */
  pathMeant(path: string, among: { named: string[]; orExisting: boolean }): string | undefined;
  /** The limits with their paths relative to the project, and a warning for each that cannot mean what it says. */
  locateLimits(limits: GivenLimits): { limits: GivenLimits; warnings: string[] };
  /** Has an editor save its unsaved text of these files, if it can. */
  saveBuffers(paths: string[]): Promise<void>;
  /** Paths are covered even where they are ignored; the whole tree leaves ignored files out. */
  mark(what: string[] | "tree"): Promise<Mark>;
  /** A mark of a copy that is gone gives no changes. */
  changesSince(mark: Mark): Promise<Changes>;
  /**
   * Works out what making these changes, in order, would do to the tree as it is now, merging with other edits.
   * It writes nothing, and leaves out what is already so.
   */
  rebase(changes: FileChange[]): Promise<{ changes: FileChange[]; conflicts: Conflict[] }>;
  /** The version that these changes to one file would make of `version`, or `undefined` on a conflict. */
  replay(version: string | null, changes: FileChange[]): Promise<string | null | undefined>;
  /** Writes what `rebase` returned. */
  write(changes: FileChange[]): Promise<void>;
  /** The present version of each of these files that exists. */
  versions(paths: string[]): Promise<Map<string, string>>;
  /** It asks no consent, so the caller must keep a secret's text from the model. */
  readText(path: string): Promise<FileText>;
  /** `undefined` where the version is not text, or is no longer kept. */
  textOfVersion(version: string): Promise<string | undefined>;
  proofTools(): Promise<ProofTools>;
  repository(): Promise<Repository>;
  hookTools(): Promise<HookTools>;
  planFiles(): Promise<PlanFiles>;
  /** A unified diff. */
  diff(changes: FileChange[]): Promise<string>;
  /** Why checks in a copy might not test the copy's own code; `undefined` where they will. */
  whyNoCopies(): Promise<string | undefined>;
  /** A copy of the tree as it is now. Its versions of files are good in this workspace too. */
  copy(): Promise<Workspace>;
  /** Ends its processes, and removes it if it is a copy. */
  close(): Promise<void>;
}
