import { basename } from "node:path";
import { parsePrefix, parseScript } from "./script.ts";
import { isAssignment, isOption } from "./words.ts";

const SHELL = /^(ba|z|da|k)?sh$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
/** Programs that run their arguments as a command. */
const WRAPPERS =
  `env, sudo, doas, time, timeout, nohup, nice, ionice, setsid, stdbuf, exec, command, builtin, xargs, watch,
  npx, pnpx, bunx, uvx, cross-env, corepack, npm exec, npm x, pnpm, pnpm exec, pnpm dlx, yarn, yarn exec, yarn dlx,
  bun x, uv run, poetry run, pipenv run, pdm run, bundle exec, python, sh, bash`
    .split(/,\s+/)
    .map((wrapper) => wrapper.split(" "));
const NPM_ALIASES: Record<string, string> = { t: "test", tst: "test", i: "install", add: "install" };
const MAX_NESTING = 6;
const MAX_WRAPPED = 50;

/**
 * The first of these prefixes that the command would run. Unlike consent, this errs towards a match: it looks through
 * wrappers, nested shells, paths and options. It cannot see what a script runs, or what a variable holds.
 */
export async function barredBy(command: string, prefixes: string[]): Promise<string | undefined> {
  const lines = await linesOf(command, 0);
  for (const prefix of prefixes) {
    const [words] = (await parsePrefix(prefix)).parts;
    const wanted = canonical(words?.map(({ text }) => text) ?? []);
    if (wanted.at(-1) === "*") wanted.pop();
    if (prefix === "*" || lines.some((line) => matches(line, wanted))) return prefix;
  }
  return undefined;
}

/** Every program that the command may start, with its arguments. */
async function linesOf(command: string, nesting: number): Promise<string[][]> {
  if (nesting > MAX_NESTING) return [];
  const { parts, texts } = await parseScript(command);
  const lines = parts.flatMap((part) => unwrapped(part.map(({ text }) => text)));
  const feedsShell = lines.some(([program = "", ...args]) => SHELL.test(program) && args.every(isOption));
  const echoed = lines.filter(([program]) => program === "echo").map((line) => line.slice(1).join(" "));
  const scripts = new Set([...lines.flatMap(scriptsIn), ...(feedsShell ? [...texts, ...echoed] : [])]);
  const nested = await Promise.all([...scripts].map((script) => linesOf(script, nesting + 1)));
  return [...lines, ...nested.flat()];
}

function scriptsIn([program = "", ...args]: string[]): string[] {
  if (program === "eval") return [args.join(" ")];
  if (!SHELL.test(program) && !["npx", "env", "su"].includes(program)) return [];
  const flag = args.findIndex((arg) => /^(-[a-z]*c[a-z]*|-S|--call)$/.test(arg));
  const script = flag < 0 ? undefined : args.slice(flag + 1).find((arg) => !isOption(arg));
  // A word with a variable in it still has its quotes.
  return script === undefined ? [] : [script.replace(/^"([\s\S]*)"$/, "$1")];
}

/** The command itself, and every command that it runs through a wrapper. */
function unwrapped(words: string[]): string[][] {
  const lines = new Map([[words.length, canonical(words)]]);
  for (const line of lines.values()) {
    for (const start of wrappedAt(line)) {
      if (lines.size < MAX_WRAPPED) lines.set(line.length - start, canonical(line.slice(start)));
    }
  }
  return [...lines.values()];
}

/** Where another command may start in this line. */
function wrappedAt(line: string[]): number[] {
  if (line[0] === "command" && /^-[vV]$/.test(line[1] ?? "")) return [];
  if (line[0] === "find") return line.flatMap((word, index) => (word.startsWith("-exec") ? [index + 1] : []));
  return WRAPPERS.flatMap((wrapper) => endsOf(line, wrapper)).flatMap((end) => operandsFrom(line, end));
}

/** One spelling for what has several: `/usr/bin/npm run test` and `npm t` are both `npm test`. */
function canonical(words: string[]): string[] {
  const [path = "", ...args] = words.slice(words.findIndex((word) => !isAssignment(word)));
  const program = basename(path).replace(/(?<=.)@.*|(?<=^(python|pip))[\d.]+$/, "");
  if (!PACKAGE_MANAGER.test(program)) return [program, ...args];
  const script = args.filter((arg, index) => !(/^run(-script)?$/.test(arg) && index < args.length - 1));
  return [program, ...script.map((arg) => (Object.hasOwn(NPM_ALIASES, arg) && NPM_ALIASES[arg]) || arg)];
}

/** True if the line starts with the prefix's operands, in order, and has the prefix's options anywhere. */
function matches(line: string[], prefix: string[]): boolean {
  const options = new Set(line.flatMap(optionsIn));
  const operands = prefix.filter((word) => !isOption(word));
  return endsOf(line, operands).length > 0 && prefix.flatMap(optionsIn).every((option) => options.has(option));
}

function optionsIn(word: string): string[] {
  if (!isOption(word)) return [];
  return word.startsWith("--") ? [word.replace(/=.*/s, "")] : [...word.slice(1)];
}

/**
 * The indexes at which the line may continue after this program and these operands. Empty if it does not start with
 * them.
 */
function endsOf(line: string[], [program, ...operands]: string[]): number[] {
  let ends = line[0] === program ? [1] : [];
  for (const operand of operands) {
    const found = ends.flatMap((end) => operandsFrom(line, end)).filter((index) => line[index] === operand);
    ends = [...new Set(found)].map((index) => index + 1);
  }
  return ends;
}

/** Where the next operand may be. The word after an option may be its value, and a number may be a time limit. */
function operandsFrom(line: string[], start: number): number[] {
  const found: number[] = [];
  for (let index = start; index < line.length; index++) {
    const word = line[index] ?? "";
    if (isOption(word) || isAssignment(word)) continue;
    found.push(index);
    const mayBeValue = index > start && /^-(?!-$)[^=]+$/.test(line[index - 1] ?? "");
    if (!mayBeValue && !/^[\d.]+[smhd]?$/.test(word)) break;
  }
  return found;
}
