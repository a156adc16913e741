import type { Command } from "commander";
import type { Flags } from "../flags.ts";

/** What a command does with its words and flags. It gives the exit code. */
export type Handler = (words: string[], flags: Flags) => Promise<number>;

/** An action whose code is loaded only if it is the one to run. */
export function lazily(load: () => Promise<Handler>): (this: Command) => Promise<void> {
  return async function (this: Command) {
    const handler = await load();
    process.exitCode = await handler(this.args, this.optsWithGlobals<Flags>());
  };
}

/** Help text for `addHelpText("after", …)`. */
export function examples(...lines: string[]): string {
  return ["", "Examples:", ...lines.map((line) => `  ${line}`)].join("\n");
}
