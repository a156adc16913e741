import { type Command, InvalidArgumentError, Option } from "commander";
import type { AgentOptions } from "../agent/api.ts";
import { REQUIREMENTS, type Requirement } from "../session/commands.ts";
import { EFFORTS, type Effort } from "../session/effort.ts";
import { parseHeaders } from "../text/headers.ts";
import { dollarsIn, PRICE_FORM, pricesIn } from "../text/prices.ts";

/** Every flag, as parsed. Each command is given only those that it accepts. */
export interface Flags {
  model?: string;
  planModel?: string;
  fallbackModel?: string;
  effort?: Effort;
  planEffort?: Effort;
  baseUrl?: string;
  header?: string[];
  wire?: "tools" | "schema";
  context?: number;
  guided?: boolean;
  maxMoves?: number;
  maxTokens?: number;
  maxMinutes?: number;
  maxCost?: number;
  price?: string[];
  only?: string[];
  never?: string[];
  neverRun?: string[];
  allow?: string[];
  yes?: boolean;
  require?: Requirement;
  check?: string;
  proof?: boolean;
  commit?: boolean;
  /** `true` until the worktree has a name. */
  worktree?: string | true;
  thoughts?: boolean;
  json?: boolean;
  cwd?: string;
  session?: string;
  out?: string;
  until?: string;
  phase?: string;
  from?: string;
  asDocument?: boolean;
  tick?: boolean;
  skipOptional?: boolean;
  parallel?: number;
  plan?: boolean;
  approve?: boolean;
  always?: boolean;
  reject?: boolean;
  retry?: string;
  skip?: string;
  pause?: boolean;
  redo?: boolean;
  about?: string;
  port?: number;
  editor?: boolean;
  olderThan?: number;
  dryRun?: boolean;
  try?: boolean;
  setup?: boolean;
}

/** The flags that every command accepts. */
export function addCommonFlags(program: Command): void {
  program
    .optionsGroup("Model:")
    .option("--model <provider/name>", "such as ollama/qwen3, or local (default: what is set up)", text)
    .option("--plan-model <provider/name>", "another model for planning", text)
    .option("--fallback-model <provider/name>", "a stronger model, for steps that the first one fails", text)
    .addOption(new Option("--effort <level>", "how much the model reasons").choices(EFFORTS))
    .addOption(new Option("--plan-effort <level>", "another effort for planning").choices(EFFORTS))
    .option("--base-url <url>", "the address of the model's server", text)
    .option("--header <name: value>", "send this to the model's server (repeatable)", list)
    .addOption(new Option("--wire <wire>", "how moves are carried").choices(["tools", "schema"]))
    .option("--context <tokens>", "the model's context window", wholeNumber)
    .option("--price <model=in,out>", "its price, in dollars for a million tokens (repeatable)", price)
    .option("--guided", "ask for each step's files one by one (default: under 3B)")
    .option("--no-guided", "always let the model choose its tools")
    .optionsGroup("Limits and consent:")
    .option("--only <glob>", "write only these paths (repeatable)", list)
    .option("--never <glob>", "never write these paths (repeatable)", list)
    .option("--never-run <prefix>", "never run these commands (repeatable)", list)
    .option("--allow <prefix>", "let these commands leave the sandbox (repeatable)", list)
    .option("-y, --yes", "accept amendments and downloads, and nothing else")
    .option("--max-moves <n>", "pause after this many model calls", wholeNumber)
    .option("--max-tokens <n>", "pause after this many tokens", wholeNumber)
    .option("--max-minutes <n>", "pause after this long", positiveNumber)
    .option("--max-cost <dollars>", "pause after spending this much", amountOfDollars)
    .optionsGroup("Proof:")
    .addOption(new Option("--require <level>", "make a step that is anything less fail").choices(REQUIREMENTS))
    .option("--check <command>", "must pass after every step, and after a task with no plan", text)
    .addOption(new Option("--proof").hideHelp())
    .option("--no-proof", "run each check only when its step ends")
    .optionsGroup("Git:")
    .option("--commit", "commit each step once it has passed, and nothing else")
    .option("--no-commit", "stop doing so in this session")
    .addOption(worktreeOption())
    .optionsGroup("General:")
    .option("--thoughts", "print the model's thoughts whole")
    .option("--json", "print JSON, one value a line")
    .option("--cwd <dir>", "run as if started in this folder", text);
}

/** What a bare `--worktree` is rewritten to, so that the next word is not taken as its name. No argument can hold a NUL. */
export const UNNAMED_WORKTREE = "--worktree=\0";

function worktreeOption(): Option {
  const option = new Option("--worktree [name]", "work on a branch of its own, in a separate git worktree");
  option.flags = "--worktree[=NAME]";
  return option.argParser((name) => {
    if (`--worktree=${name}` === UNNAMED_WORKTREE) return true;
    if (/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,79}$/u.test(name) && !/\.(\.|lock$|$)/.test(name)) return name;
    throw new InvalidArgumentError("Give up to 80 letters, digits, dots, dashes and underscores, as for a branch.");
  });
}

/** The flags that several commands share. */
export const sharedFlags = {
  session: (description: string): Option => new Option("--session <id>", description).argParser(text),
  out: (): Option => new Option("--out <file>", "save the plan, with its ticks, when the run ends").argParser(text),
  until: (): Option => new Option("--until <step>", "pause after this step, by number or id").argParser(text),
  phase: (): Option =>
    new Option("--phase <phase>", "run only this phase: its number, its title, or next").argParser(text),
  skipOptional: (): Option => new Option("--skip-optional", "skip the steps that are marked optional"),
  parallel: (): Option => new Option("--parallel <n>", "run up to n independent steps at once").argParser(wholeNumber),
};

/** The options of the agent behind every command. The project is the current folder. */
export function agentOptions(flags: Flags): AgentOptions {
  const { model, planModel, baseUrl, wire, context, maxMoves, maxTokens, maxMinutes, allow, yes } = flags;
  const { only, never, neverRun, require, check, proof, commit } = flags;
  const limits = (only ?? never ?? neverRun) && { only, never, never_run: neverRun };
  const given = {
    model,
    planModel,
    fallbackModel: flags.fallbackModel,
    effort: flags.effort,
    planEffort: flags.planEffort,
    baseUrl,
    // Not parsed with the flags, whose errors repeat the value.
    headers: flags.header && parseHeaders(flags.header.join("\n"), "--header"),
    wire,
    context,
    maxMoves,
    maxTokens,
    maxMinutes,
    maxCost: flags.maxCost,
    prices: flags.price && pricesIn(flags.price.join(" ")),
    allow,
    yes,
    limits,
    require,
    check,
    proof,
    commit,
    guided: flags.guided,
  };
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(defined), project: process.cwd(), settings: true };
}

/** An empty value is most often an unset shell variable, and must not pass for "no limit". */
export function text(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return value;
}

export function port(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(value);
}

export function days(value: string): number {
  if (!/^\d{1,5}d?$/.test(value)) throw new InvalidArgumentError("Give a whole number of days, such as 30.");
  return Number.parseInt(value, 10);
}

function list(value: string, earlier: string[] = []): string[] {
  return [...earlier, text(value)];
}

function wholeNumber(value: string): number {
  const number = /^(\d+|\d{1,3}([,_]\d{3})+)$/.test(value) ? Number(value.replace(/[,_]/g, "")) : 0;
  if (number < 1 || !Number.isSafeInteger(number)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return number;
}

function positiveNumber(value: string): number {
  const number = Number(value);
  if (!(number > 0 && Number.isFinite(number))) throw new InvalidArgumentError("Give a number above 0.");
  return number;
}

function amountOfDollars(value: string): number {
  const amount = dollarsIn(value);
  if (!amount) throw new InvalidArgumentError("Give an amount of US dollars above 0, such as 2.50.");
  return amount;
}

function price(value: string, earlier: string[] = []): string[] {
  if (!pricesIn(value)) throw new InvalidArgumentError(`Write it as ${PRICE_FORM}.`);
  return [...earlier, value];
}
