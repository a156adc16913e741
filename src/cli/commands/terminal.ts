import type { Command } from "commander";
import { WaymarkError } from "../../text/errors.ts";
import { agentOptions } from "../flags.ts";
import { isLive, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

/** `waymark` with no command. Where nobody could use the terminal, that is wrong usage. */
export function terminal(program: Command): Handler {
  return async (_, flags) => {
    if (flags.json) throw new WaymarkError("invalid", "--json needs a command, such as waymark plan TASK --json.");
    if (process.stdin.isTTY && isLive(process.stdout)) {
      const { runTerminal } = await import("../../terminal/index.ts");
      return runTerminal(agentOptions(flags));
    }
    tell(program.helpInformation(), "With no command, waymark needs a terminal. Give one of the commands above.");
    return 2;
  };
}
