import { gitOnlyReads } from "./git.ts";
import { none, only, operandsOf, type Rule } from "./options.ts";
import { isOption } from "./words.ts";

/** No option makes these write a file or start a program. */
const HARMLESS = new Set(
  `cat head tail wc ls pwd cd echo true false grep egrep fgrep cut tr nl tac rev paste comm cmp diff stat du df basename
  dirname realpath readlink which type uname whoami id nproc seq sleep od column md5sum sha1sum sha256sum cksum jq`.split(
    /\s+/,
  ),
);
/**
 * Programs whose version may be asked for. Package managers are left out: some write logs, or download the version of
 * themselves that the project names.
 */
const TELLS_VERSION = /^(node|python[\d.]*|ruby|perl|php|java|gcc|g\+\+|clang|make|cmake|bash|rg|sed)$/;

const FIND_FLAGS =
  /^([()!]|-(a|o|and|or|not|print0?|prune|empty|ls|quit|depth|xdev|readable|executable|true|false|L|H|P))$/;
const FIND_TESTS =
  /^-(i?name|i?path|i?regex|regextype|x?type|m(ax|in)depth|size|[acm](time|min)|newer|perm|user|printf)$/;
const SED_ADDRESS = String.raw`(\d+|\$|/[^/\\[\n]*/)`;
/** Printing, deleting, quitting and plain substitutions. With no bracket or backslash, a slash is always a delimiter. */
const SED_COMMAND = new RegExp(
  String.raw`^ *(${SED_ADDRESS}(,(\+\d+|${SED_ADDRESS}))?)?!?([pdq=]|s/[^/\\[\n]*/[^/\\\n]*/[gpiI\d]*) *$`,
);

const RULES: Record<string, Rule> = {
  git: gitOnlyReads,
  find: findOnlyReads,
  sed: sedOnlyReads,
  rg: only(`-n -N -i -s -S -w -x -v -l -c -o -F -P -U -H -I -L -u -a -q -0 -e= -g= -t= -T= -A= -B= -C= -m= -M= -r= -d=
    --files --hidden --no-ignore --no-heading --heading --line-number --ignore-case --smart-case --fixed-strings --count
    --word-regexp --invert-match --files-with-matches --files-without-match --only-matching --multiline --json --stats
    --no-filename --with-filename --regexp= --glob= --iglob= --type= --type-not= --context= --after-context=
    --before-context= --max-count= --max-depth= --max-columns= --color= --sort= --replace=`),
  sort: only("-n -r -u -h -f -b -g -s -V -z -k= -t= --numeric-sort --reverse --unique --key= --field-separator="),
  // A second operand is a file to write.
  uniq: only("-c -d -u -i --count", (files) => files.length <= 1),
  tree: only("-a -d -f -i -F -L= -I= -P= --dirsfirst --gitignore --noreport"),
  file: only("-b -i -L --brief --mime --mime-type"),
  date: only("-u -R --utc", (formats) => formats.every((format) => format.startsWith("+"))),
  // Refuses `printf -v` and `%n`, which set variables, and `test -v`, which evaluates one.
  printf: ([format = "-"]) => /^(?!-)([^%]|%[-\d.]*[sd%])*$/.test(format),
  test: (args) => args.length === 2 && /^-[defrswxLnz]$/.test(args[0] ?? ""),
  xargs: (args) => isHarmless(args.find((arg) => !/^-([0r]+|n\d+)$/.test(arg)) ?? ""),
  command: ([flag, ...names]) => flag === "-v" && only("")(names),
};

/** Whether the program only reads whatever its arguments are, so that a pattern may expand to anything. */
export function isHarmless(program: string): boolean {
  return HARMLESS.has(program);
}

export function onlyReads(program: string, args: string[]): boolean {
  if (isHarmless(program)) return true;
  if (TELLS_VERSION.test(program) && args[0] === "--version" && none(args.slice(1))) return true;
  if (/^(node -v|python[\d.]* -V)$/.test([program, ...args].join(" "))) return true;
  return Object.hasOwn(RULES, program) && (RULES[program]?.(args) ?? false);
}

function findOnlyReads(args: string[]): boolean {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (FIND_TESTS.test(arg)) index++;
    else if (arg === "-exec" && isHarmless(args[index + 1] ?? "")) index = endOfExec(args, index);
    else if (arg.startsWith("-") && !FIND_FLAGS.test(arg)) return false;
  }
  return true;
}

function endOfExec(args: string[], start: number): number {
  const end = args.findIndex((arg, at) => at > start && (arg === ";" || (arg === "+" && args[at - 1] === "{}")));
  return end < 0 ? args.length : end;
}

function sedOnlyReads(args: string[]): boolean {
  // One leading `-e` is dropped. More are refused, since only the first script is checked.
  const start = args.findIndex((arg) => !/^-[nEr]+$/.test(arg));
  const plain = args[start] === "-e" && !isOption(args[start + 1] ?? "") ? args.toSpliced(start, 1) : args;
  const [script] = operandsOf(plain, "-n -E -r --quiet") ?? [];
  return script?.split(";").every((command) => SED_COMMAND.test(command)) ?? false;
}
