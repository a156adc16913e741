import { execFile } from "node:child_process";
import type { Env } from "../system/env.ts";
import { WaymarkError } from "../text/errors.ts";
import { gitPath } from "./git.ts";
import { outsideEnvironment } from "./shell/environment.ts";

const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;
/** No monitor is started, and a private index leaves no shared part in the repository. */
const SETTINGS = ["-c", "core.fsmonitor=", "-c", "core.splitIndex=false"];

interface GitInput {
  input?: string | Buffer;
  /** An index in place of the user's. */
  index?: string;
}

/**
 * Git as the user would run it, with their settings, filters and hooks. It is for what they asked for by name: commits
 * and worktrees. Everything else goes through `askGit`.
 */
export class UserGit {
  readonly #env: Env;

  constructor(
    readonly folder: string,
    project: { root: string; env: Env },
  ) {
    this.#env = { ...outsideEnvironment(project.env), PATH: gitPath(project), GIT_INDEX_FILE: undefined };
  }

  /** What it printed. It throws, with git's own words, where git fails. */
  bytes(args: string[], { input, index }: GitInput = {}): Promise<Buffer> {
    const env = { ...this.#env, GIT_INDEX_FILE: index };
    const options = { cwd: this.folder, env, encoding: "buffer", maxBuffer: MAX_OUTPUT_BYTES } as const;
    return new Promise((resolve, reject) => {
      const child = execFile("git", [...SETTINGS, ...args], options, (error, out, errors) => {
        if (!error) resolve(out);
        else reject(new WaymarkError("refused", `git ${args[0]} failed: ${errors.toString().trim() || error.message}`));
      });
      // Git may end without reading its input.
      child.stdin?.on("error", () => {}).end(input);
    });
  }

  /** The same as text, less the last line break. */
  async text(args: string[], input?: GitInput): Promise<string> {
    return (await this.bytes(args, input)).toString().replace(/\n$/, "");
  }

  /** For a question that git answers with its exit code: `undefined` is no. */
  ask(args: string[], input?: GitInput): Promise<string | undefined> {
    return this.text(args, input).catch(() => undefined);
  }
}

/** The fields of output that `-z` asked for. */
export function fieldsOf(output = ""): string[] {
  return output.split("\0").filter(Boolean);
}
