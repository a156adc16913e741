import { basename, resolve } from "node:path";
import { existing, isWithin, quote } from "../paths.ts";
import { type Part, parsePrefix, parseScript } from "./script.ts";
import { isAssignment, isOption } from "./words.ts";

/** Programs whose name alone is too broad a prefix: it would allow far more than the command that was asked about. */
const TOO_BROAD =
  /^(git|gh|npm|npx|pnpm|pnpx|yarn|bunx?|deno|node|tsx|python[\d.]*|pip[\d.]*|uvx?|poetry|cargo|go|make|mvn|gradle|docker|podman|kubectl|helm|terraform|aws|gcloud|az|apt(-get)?|brew|(ba|z|da)?sh|perl|ruby|php|awk|sed|find|rm|ssh)$/;
/** Programs that run their arguments as a command. Their prefix is the whole line. */
const RUNS_ARGUMENTS = /^(sudo|doas|env|xargs|timeout|time|nohup|nice|setsid|exec|eval|command|builtin|watch)$/;
/** Subcommands such as `run`, whose next word names what really runs and so belongs in the prefix. */
const RUN_SUBCOMMANDS = new Set(["run", "run-script", "exec", "x", "dlx", "compose", "-m"]);
/** Filters of a pipe, with the arguments under which they open no file. */
const FILTERS: Record<string, RegExp> = {
  head: /^(-[nc]? ?\d+)?$/,
  tail: /^(-[nc]? ?\+?\d+)?$/,
  wc: /^(-[lwc]+)?$/,
  cat: /^$/,
  grep: /^(-[ivEFcnoqw]+ |-[ABCm] ?\d+ )*[^\s-]\S*$/,
};

/**
 * The prefixes that a command needs beyond those granted. For one that is not just simple commands joined by operators,
 * such as one that redirects to a file, the only prefix is the whole command.
 */
export async function uncovered(command: string, granted: string[], root: string): Promise<string[]> {
  const whole = command.trim();
  if (granted.includes(whole)) return [];
  const { parts, files, obstacle } = await parseScript(command);
  if (obstacle || files.length > 0 || parts.length === 0) return [whole];
  const prefixes = await plainPrefixes(granted);
  const main = withoutHarmlessParts(parts, root);
  const needed = (main.length > 0 ? main : parts).filter(
    (part) => !prefixes.some((prefix) => startsWith(part, prefix)),
  );
  return [...new Set(needed.map(prefixOf))];
}

async function plainPrefixes(granted: string[]): Promise<Part[]> {
  const scripts = await Promise.all(granted.map(parsePrefix));
  return scripts.flatMap(({ parts, files, texts, obstacle }) =>
    obstacle || parts.length !== 1 || files.length + texts.length > 0 ? [] : parts,
  );
}

function startsWith(part: Part, prefix: Part): boolean {
  return prefix.every(({ text, kind }, index) => part[index]?.text === text && part[index].kind === kind);
}

/** Drops the parts that need no consent of their own: a `cd` within the project, an `echo`, a filter of the output. */
function withoutHarmlessParts(parts: Part[], root: string): Part[] {
  // A `cd` may be skipped or run in a pipe, so the next one must be safe from every folder that came before.
  const folders = new Set([root]);
  return parts.filter((part) => {
    if (part.some(({ kind }) => kind !== "literal")) return true;
    const [program = "", ...args] = part.map(({ text }) => text);
    if (["echo", "true", "sleep"].includes(program)) return false;
    if (Object.hasOwn(FILTERS, program))
      return !FILTERS[program]?.test(args.map((arg) => arg.replace(/\s/g, "_")).join(" "));
    const [target] = args;
    if (program !== "cd" || !target || args.length > 1 || /^[-~]/.test(target)) return true;
    const reached = [...folders].map((folder) => resolve(folder, target));
    if (folders.size > 64 || ![...reached, ...existing(reached)].every((folder) => isWithin(root, folder))) return true;
    for (const folder of reached) folders.add(folder);
    return false;
  });
}

/** A program and its subcommand, after any assignments. */
function prefixOf(part: Part): string {
  const start = part.findIndex(({ text }) => !isAssignment(text));
  const length = start + prefixLength(part.slice(start).map(({ text }) => text));
  return part
    .slice(0, length)
    .map(({ text, kind }, index) => {
      if (kind !== "literal") return text;
      const name = index < start ? text.slice(0, text.indexOf("=") + 1) : "";
      return name + quote(text.slice(name.length));
    })
    .join(" ");
}

function prefixLength(words: string[]): number {
  const [path = "", second, third] = words;
  const program = basename(path);
  if (second === undefined || RUNS_ARGUMENTS.test(program)) return words.length;
  if (!TOO_BROAD.test(program)) return isOption(second) ? 1 : 2;
  if (RUN_SUBCOMMANDS.has(second)) return third === undefined || isOption(third) ? words.length : 3;
  return isOption(second) ? words.length : 2;
}
