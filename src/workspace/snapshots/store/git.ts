import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { WaymarkError } from "../../../text/errors.ts";
import { GIT_STAYS_LOCAL } from "../../git.ts";
import { gitMissing, hasCode } from "../errors.ts";
import { type ProcessOptions, Repeater } from "./repeater.ts";

export interface GitCall {
  cwd: string;
  env?: Record<string, string>;
  config?: Record<string, string>;
  input?: Buffer;
  /** An exit code other than 0 that is an answer and not a failure. */
  alsoFine?: number;
}

/** git started, but exited with a failure. */
export class GitError extends Error {}

/** Runs git with none of the user's configuration or variables. Aborting the signal ends every call. */
export class Git {
  /** The latest listing of each folder. */
  private readonly listings = new Map<string, { key: string; repeater?: Repeater }>();

  constructor(
    private readonly path: string | undefined,
    readonly signal: AbortSignal,
  ) {}

  start(args: string[], call: GitCall): ChildProcessWithoutNullStreams {
    const { words, options } = this.invocation(args, call);
    // Out of the terminal's process group, so that the scan after a Ctrl+C is not hit by it.
    const child = spawn("git", words, { ...options, detached: true });
    // The exit code tells why git stopped reading.
    child.stdin.on("error", () => {});
    return child;
  }

  /**
   * As `run`, for a NUL-separated listing. A listing that is asked for twice in a row gets a `Repeater` for later
   * calls.
   */
  async list(args: string[], call: GitCall): Promise<Buffer> {
    const { words, options } = this.invocation(args, call);
    const key = JSON.stringify([words, options.env]);
    let last = this.listings.get(call.cwd);
    if (last?.key === key) last.repeater ??= new Repeater(["git", ...words], options);
    else {
      this.forget(call.cwd);
      last = { key };
      this.listings.set(call.cwd, last);
    }
    return (await last.repeater?.run()) ?? this.run(args, call);
  }

  /** Stops the `Repeater` for this folder, if there is one. */
  forget(folder: string): void {
    this.listings.get(folder)?.repeater?.close();
    this.listings.delete(folder);
  }

  run(args: string[], call: GitCall): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const child = this.start(args, call);
      const output: Buffer[] = [];
      const errors: Buffer[] = [];
      child.stdout.on("data", (chunk: Buffer) => output.push(chunk));
      child.stderr.on("data", (chunk: Buffer) => errors.push(chunk));
      child.on("error", (error) => reject(whyNotStarted(error, call.cwd)));
      child.on("close", (code, signal) => {
        if (code === 0 || code === call.alsoFine) return resolve(Buffer.concat(output));
        const cause = Buffer.concat(errors).toString().trim() || `it ended with ${signal ?? code}`;
        reject(new GitError(`A snapshot failed in git ${args[0]}: ${cause}`));
      });
      child.stdin.end(call.input);
    });
  }

  /** Runs a read-only git command in one of the user's repositories. Where git fails, it returns empty text, unless `failed` throws. */
  async ask(repository: string, args: string[], failed?: (error: GitError) => void): Promise<Buffer> {
    try {
      return await this.run(args, { cwd: repository, config: { "core.fsmonitor": "", "safe.directory": "*" } });
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      failed?.(error);
      return Buffer.alloc(0);
    }
  }

  private invocation(args: string[], { cwd, env, config = {} }: GitCall): { words: string[]; options: ProcessOptions } {
    const { signal } = this;
    signal.throwIfAborted();
    const settings = Object.entries(config).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    const variables = { PATH: this.path, LC_ALL: "C", GIT_CONFIG_NOSYSTEM: "1", ...GIT_STAYS_LOCAL, ...env };
    return { words: [...settings, ...args], options: { cwd, signal, env: variables } };
  }
}

export function whyNotStarted(error: Error, cwd: string): Error {
  if (!hasCode(error, "ENOENT")) return error;
  return existsSync(cwd) ? gitMissing() : new WaymarkError("not_found", `The folder ${cwd} no longer exists.`);
}
