import type { Command } from "commander";
import { WaymarkError } from "../../text/errors.ts";
import { agentOptions, type Flags } from "../flags.ts";
import { isLive, tell } from "../output/print.ts";

/** `waymark` with no command. Where nobody could use the terminal, that is wrong usage. */
export async function terminal(program: Command): Promise<void> {
  const flags = program.opts<Flags>();
  if (flags.json) throw new WaymarkError("invalid", "--json needs a command, such as waymark plan TASK --json.");
  if (process.stdin.isTTY && isLive(process.stdout)) {
    const { runTerminal } = await import("../../terminal/index.ts");
    process.exitCode = await runTerminal(agentOptions(flags));
    return;
  }
  tell(program.helpInformation(), "With no command, waymark needs a terminal. Give one of the commands above.");
  process.exitCode = 2;
}
