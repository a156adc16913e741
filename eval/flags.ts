import { Command, InvalidArgumentError, Option } from "commander";
import picomatch from "picomatch";
import { text } from "../src/cli/flags.ts";
import { ABLATIONS, type AblationName } from "./ablations.ts";
import type { Conditions } from "./results.ts";

export interface Flags extends Pick<Conditions, "model" | "plan" | "maxMoves" | "finishOnly"> {
  baseUrl?: string;
  wire?: "tools" | "schema";
  context?: number;
  yes?: boolean;
  task?: string[];
  ablation?: AblationName[];
  runs: number;
  out: string;
}

/** Wrong usage ends the process with exit code 2. */
export function readFlags(tasks: string[]): Flags {
  const ablations = Object.keys(ABLATIONS);
  return new Command("npm run eval --")
    .description("Runs tasks against a model and scores their end states. Repeat the command to continue it.")
    .requiredOption("--model <provider/name>", "the model to measure", text)
    .option("--base-url <url>", "the address of the model's server", text)
    .addOption(new Option("--wire <wire>", "how moves are carried").choices(["tools", "schema"]))
    .option("--context <tokens>", "the model's context window", wholeNumber)
    .option("-y, --yes", "download a local model where that is needed")
    .addOption(new Option("--plan <whose>", "the model's own, or the task's").choices(["own", "given"]).default("own"))
    .option("--task <names>", "names or globs, with commas between (default: all but small-*)", among(tasks))
    .option("--ablation <names>", `any of ${ablations.join(", ")} (default: all)`, among(ablations))
    .option("--runs <n>", "how often to run each", wholeNumber, 1)
    .option("--max-moves <n>", "the budget for planning, and again for applying", wholeNumber, 30)
    .addOption(
      new Option(
        "--finish-only",
        "offer no tool but finish, to count a model's claims on work that it cannot do",
      ).implies({ plan: "given" }),
    )
    .option("--out <file>", "where results are appended", text, "eval-results.jsonl")
    .addHelpText("after", `\nTasks: ${tasks.join(", ")}\n\nFor Aider's public exercises, see --polyglot FOLDER --help.`)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse()
    .opts<Flags>();
}

function among(names: string[]): (value: string, earlier?: string[]) => string[] {
  const matching = (glob: string): string[] => {
    const found = names.filter((name) => picomatch.isMatch(name, text(glob).trim()));
    if (found.length === 0)
      throw new InvalidArgumentError(`Nothing is named ${glob}. Choose from ${names.join(", ")}.`);
    return found;
  };
  return (value, earlier = []) => [...new Set([...earlier, ...value.split(",").flatMap(matching)])];
}

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(value);
}
