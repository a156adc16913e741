import type { HookEvent } from "../../session/hooks.ts";

/** One command that runs at an event, in Claude Code's terms. */
export interface Hook {
  event: HookEvent;
  matcher?: string;
  /** A rule such as `Bash(git *)`, which narrows the matcher. */
  if?: string;
  command: string;
  /** In seconds. */
  timeout?: number;
  /** It can neither block nor decide. */
  async?: boolean;
  /** It runs as the user, not in the sandbox. */
  outside?: boolean;
  /** It came with the project, not from the user's own settings or options. */
  ofProject: boolean;
}

export interface Hooks {
  list: Hook[];
  /** Names this process, so that `SessionStart` comes once for each process that opens a session. */
  instance: string;
}

/** How a hook's command went. */
export interface HookRun {
  /** Absent where it did not come to an end. */
  code?: number;
  stdout: string;
  stderr: string;
  /** How it ended, as a sentence, unless that was well. */
  ending: string;
  /** What the sandbox seems to have blocked. */
  blocked?: string;
  /** Files whose changes were thrown away. */
  discarded: string[];
}

export interface HookRunOptions {
  stdin: string;
  session: string;
  /** `plan` and `agent` are in the sandbox, and `plan` keeps nothing. */
  where: "plan" | "agent" | "outside";
  timeoutMs: number;
  secrets: string[];
  sockets?: boolean;
  signal: AbortSignal;
}

/** What hooks need of a project. It is loaded on first use. */
export interface HookTools {
  /** The project's path, as commands see it. */
  readonly root: string;
  absolutePath(path: string): string;
  /** Nothing that the command starts outlasts it. */
  run(command: string, options: HookRunOptions): Promise<HookRun>;
  /** The hash by which the file tools know a text file. */
  hashOf(path: string): Promise<string | undefined>;
  /**
   * The project's files that the command names, directly or through those; with them, those of `changed` that the
   * tools it starts may load. The fingerprint changes when any of them does.
   */
  reach(command: string, changed: string[]): { named: string[]; files: string[]; fingerprint: string };
}
