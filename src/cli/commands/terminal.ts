import type { Command } from "commander";
import { WaymarkError } from "../../text/errors.ts";
import { agentOptions, type Flags } from "../flags.ts";
import { isLive, tell } from "../output/print.ts";
import { type Handler, lazily } from "./handler.ts";

/** `waymark` with no command, and perhaps a task. Where nobody could use the terminal, that is wrong usage. */
export async function terminal(program: Command): Promise<void> {
  if (program.opts<Flags>().json)
    throw new WaymarkError("invalid", "--json needs a command, such as waymark plan TASK --json.");
  if (process.stdin.isTTY && isLive(process.stdout)) return lazily(loadTerminal).call(program);
  if (program.args.length > 0)
    throw new WaymarkError("invalid", "A task with no command needs a terminal. Put plan, run or ask before it.");
  tell(program.helpInformation(), "With no command, waymark needs a terminal. Give one of the commands above.");
  process.exitCode = 2;
}

async function loadTerminal(): Promise<Handler> {
  const { runTerminal } = await import("../../terminal/index.ts");
  return (words, flags) => runTerminal(agentOptions(flags), words.join(" ").trim());
}
