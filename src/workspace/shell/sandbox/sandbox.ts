import type { Env } from "../../../system/env.ts";
import type { Launch } from "../job.ts";

/**
 * A parallel step's copy of the project. `ignored` are project paths that the copy lacks and borrows from the real one.
 */
export interface Copy {
  dir: string;
  ignored: string[];
}

/** What stays the same for a run. Paths are real and absolute. */
export interface ShellConfig {
  root: string;
  state: string;
  home: string;
  env: Env;
  /** Where Waymark looks for the programs that it runs itself. */
  path: string[];
  copy?: Copy;
  /** The folders of the user's skills. Commands can read them, even inside a hidden folder. */
  skillFolders?(): string[];
}

/** What one command may do, beyond reading the machine. Paths are real and absolute, and exist. */
export interface Policy {
  /** Whether writes to the project are kept. */
  keep: boolean;
  /** Visible and never writable, wherever they lie: every `.git`, the repository around the project, and the user's skills. */
  readOnly: string[];
  /** Folders and files whose content is hidden. */
  hidden: string[];
  /** The user has allowed local sockets, the host's among them. */
  sockets?: boolean;
  /** For a command whose writes are not kept: it must have an overlay, which these hooks are given. */
  overlay?: OverlayHooks;
}

/** The folders are paths by which Waymark itself reaches the overlay. */
export interface OverlayHooks {
  /** May change the project as the command will see it. */
  before(merged: string): Promise<void>;
  /** `upper` holds all that was written. */
  after(upper: string): void;
}

/** Writes to the project that were thrown away. `more` is set where there were too many to list. */
export interface Discarded {
  written: string[];
  deleted: string[];
  /** How many more lie where the project ignores them. */
  ignored?: number;
  more: boolean;
}

/** How to start one command in the sandbox. */
export interface SandboxedLaunch {
  launch: Launch;
  /** Whether it is refused even sockets of its own, which the user's consent to local sockets would change. */
  lacksSockets: boolean;
  /**
   * Call it when the command's result is in. Returns the discarded writes, or `undefined` if the project was not a
   * throw-away overlay.
   */
  leave(stillRunning: boolean): Discarded | undefined;
}

export interface Sandbox {
  /** Whether closing it ends every process in it. */
  readonly holdsProcesses: boolean;
  /** The temp folder that its commands have to themselves, as they see it. */
  readonly tmp: string;
  /** False once it has broken down. */
  readonly alive: boolean;
  enter(argv: string[], env: Env, policy: Policy): Promise<SandboxedLaunch>;
  /** Call it when something outside the sandbox may have changed the home folder. */
  refresh(): void;
  close(): Promise<void>;
}

/** Why there is no sandbox. `cause` decides which commands `doctor` suggests. */
export class NoSandbox extends Error {
  constructor(
    override readonly cause: "off" | "platform" | "missing" | "failed",
    message: string,
  ) {
    super(message);
  }
}
