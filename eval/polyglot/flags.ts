import { Command, Option } from "commander";
import { text } from "../../src/cli/flags.ts";
import { EFFORTS, type Effort } from "../../src/session/effort.ts";
import { type Flags as CommonFlags, wholeNumber } from "../flags.ts";

export interface Flags extends Pick<CommonFlags, "baseUrl" | "wire" | "context" | "yes" | "maxMoves" | "out"> {
  polyglot: string;
  model?: string;
  effort?: Effort;
  task: string;
  reference?: boolean;
}

/** Wrong usage ends the process with exit code 2. */
export function readFlags(): Flags {
  return new Command("npm run eval --")
    .description("Runs Aider's polyglot exercises against a model. Repeat the command to continue it.")
    .requiredOption("--polyglot <folder>", "a checkout of Aider-AI/polyglot-benchmark", text)
    .option("--model <provider/name>", "the model to measure", text)
    .option("--base-url <url>", "the address of the model's server", text)
    .addOption(new Option("--wire <wire>", "how moves are carried").choices(["tools", "schema"]))
    .option("--context <tokens>", "the model's context window", wholeNumber)
    .addOption(new Option("--effort <level>", "how much the model reasons").choices(EFFORTS))
    .option("-y, --yes", "download a local model where that is needed")
    .option("--task <names>", "such as python/* or go/bowling, with commas between", text, "*/*")
    .option("--max-moves <n>", "the budget for one exercise", wholeNumber, 30)
    .addOption(new Option("--reference", "use no model, and test the exercises' own solutions").conflicts("model"))
    .option("--out <file>", "where results are appended", text, "polyglot-results.jsonl")
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse()
    .opts<Flags>();
}
