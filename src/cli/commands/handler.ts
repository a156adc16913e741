import type { Command } from "commander";
import type { Flags } from "../flags.ts";

/** What a command does with its words and flags. It gives the exit code. */
export type Handler = (words: string[], flags: Flags) => Promise<number>;

/** An action whose code is loaded only if it is the one to run. */
export function lazily(load: () => Promise<Handler>): (this: Command) => Promise<void> {
  return async function (this: Command) {
    const handler = await load();
    const flags = this.optsWithGlobals<Flags>();
    process.exitCode = flags.worktree
      ? await (await import("../worktree.ts")).inWorktree(this.name(), handler, this.args, flags)
      : await handler(this.args, flags);
  };
}

/** Help text for `addHelpText("after", …)`. */
export function examples(...lines: string[]): string {
  return ["", "Examples:", ...lines.map((line) => `  ${line}`)].join("\n");
}
