import { execFile } from "node:child_process";
import { codeOf } from "./errors.ts";
import type { Layout } from "./layout.ts";

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const TIME_LIMIT_MS = 30_000;
const SETTINGS = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"];

/** Asks the user's own repository something that only reads. Very long output is cut. */
export function askGit({ root, env }: Layout, ...args: string[]): Promise<string> {
  const { PATH = process.env.PATH, HOME, XDG_CONFIG_HOME } = env;
  const options = {
    cwd: root,
    env: { PATH, HOME, XDG_CONFIG_HOME },
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: TIME_LIMIT_MS,
  };
  return new Promise((resolve, reject) => {
    execFile("git", [...SETTINGS, ...args], options, (error, stdout, stderr) => {
      if (!error || codeOf(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") resolve(stdout);
      else reject(new Error(`git failed: ${(stderr || error.message).split("\n", 1)[0]}`));
    });
  });
}
