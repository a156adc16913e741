import { type ShellOptions, shellConfigOf } from "./config.ts";
import { Shell } from "./shell.ts";

export { sandboxReport } from "./report.ts";
export type { Shell } from "./shell.ts";

/** The commands of one run. Nothing starts before the first of them, or `warm`. */
export function openShell(options: ShellOptions): Shell {
  return new Shell(shellConfigOf(options), options.guard);
}
