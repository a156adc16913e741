import { Command, Help } from "commander";
import { WaymarkError } from "../text/errors.ts";
import { addCommands } from "./commands/index.ts";
import { addCommonFlags, type Flags, UNNAMED_WORKTREE } from "./flags.ts";

declare const WAYMARK_VERSION: string;

const AFTERWORD = `
Examples:
  waymark                        the interactive terminal
  waymark "fix the bug"          the same, starting on that task
  waymark plan "Add rate limiting to login" --out plan.md
  waymark apply plan.md          after you have read and edited it
  waymark diff 2                 what step 2 changed
  waymark undo 2

Exit codes: 0 done, 1 failed, 2 wrong usage or settings, 3 waiting or paused, 130 interrupted.`;

/** Runs the command that the words name, and gives its exit code. */
export async function runProgram(args: string[]): Promise<number> {
  const program = new Command("waymark")
    .description("An agent that plans before it acts, and then keeps to the plan or says why not.")
    .usage("[command] [flags]")
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .configureHelp({ showGlobalOptions: true, subcommandTerm, formatHelp })
    .helpOption("-h, --help", "print this help")
    .addHelpText("after", AFTERWORD)
    .hook("preAction", (root) => enterFolder(root.opts<Flags>().cwd));
  addCommonFlags(program);
  program.version(WAYMARK_VERSION, "-v, --version", "print the version");
  addCommands(program);

  const { command, rest } = splitCommand(program, args);
  if (command === undefined)
    program
      .helpCommand(true)
      .allowExcessArguments()
      .action(async () => (await import("./commands/terminal.ts")).terminal(program));
  await program.parseAsync(command === undefined ? rest : [command, ...rest], { from: "user" });
  return Number(process.exitCode ?? 0);
}

function subcommandTerm(command: Command): string {
  return `${command.name()} ${command.usage()}`;
}

/** Commander's help, with the commands before the flags. */
function formatHelp(command: Command, help: Help): string {
  const sections = Help.prototype.formatHelp.call(help, command, help).trimEnd().split("\n\n");
  const listsFlags = (section: string): number => Number(/^ {2}-/m.test(section));
  return `${sections.toSorted((a, b) => listsFlags(a) - listsFlags(b)).join("\n\n")}\n`;
}

/** Takes the command's name out of the words, so that its flags may stand before it as well as after. A task is no command. */
function splitCommand(program: Command, args: string[]): { command?: string; rest: string[] } {
  const options = [program, ...program.commands].flatMap((command) => command.options);
  const takesValue = new Set(options.filter((option) => option.required).map((option) => option.long));
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const isFree = (at: number): boolean => at < end && !takesValue.has(args[at - 1] ?? "");
  // No flag has a space in its name, so "--force is ignored" is text. A leading space stops the parser reading it as a
  // flag.
  const words = args
    .map((word, at) => (isFree(at) && /^-[^=]*\s/.test(word) ? ` ${word}` : word))
    .map((word, at) => (isFree(at) && word === "--worktree" ? UNNAMED_WORKTREE : word));
  const found = words.findIndex((word, at) => at > end || (isFree(at) && !word.startsWith("-")));
  const first = words[found] ?? "";
  const isKnown = first === "help" || program.commands.some((command) => command.name() === first);
  // One plain word that names no command is a mistyped one, and must not be sent to a model as a task.
  if (!isKnown && (found > end || /[^!-~]/.test(first))) return { rest: words };
  return { command: words[found], rest: words.filter((_, at) => at !== found) };
}

/** As with `git -C`, every relative path then starts from that folder. */
function enterFolder(folder: string | undefined): void {
  if (folder === undefined) return;
  try {
    process.chdir(folder);
  } catch {
    throw new WaymarkError("invalid", `--cwd needs a folder that you can open, and ${folder} is not one.`);
  }
}
