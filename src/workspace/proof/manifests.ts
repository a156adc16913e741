import { basename } from "node:path";
import { diffArrays } from "diff";
import { runsTests } from "../../plan/checks/command.ts";
import { isObject, type JsonObject, objectIn } from "../../text/json.ts";
import { CHECK_NAME } from "./scripts.ts";

// A manifest is part code and part tests: only the runner's keys and scripts are tests.

/** A manifest with only one part of a change made. */
export interface Halves {
  onlyCode: string;
  onlyTests: string;
}

const RUNNER_KEYS = ["jest", "vitest", "mocha", "ava", "tap", "c8", "nyc", "eslintConfig", "eslintIgnore"];
/** A table of TOML or INI, up to the next one. */
const table = (names: string): string => `^[ \\t]*\\[\\[? *(${names}).*(\\r?\\n(?![ \\t]*\\[[\\w [.-]+[\\]"']).*)*`;
/** From a line that opens a brace to the line, indented alike, that closes it. */
const block = (opening: string): string =>
  `^([ \\t]*)(${opening})[^\\n]*\\{[ \\t\\r]*\\n[^]*?^\\1\\}|^.*\\b(${opening}).*\\{.*\\}`;
/** A line of a Makefile, with those that continue it. */
const MAKE_LINE = String.raw`(.*\\\r?\n)*.*`;
/** A rule with its recipe, or any other line. */
const MAKE_ENTRY = new RegExp(String.raw`^${MAKE_LINE}((\r?\n(#.*)?)*\r?\n[\t ]${MAKE_LINE})*`, "gm");

/** For each kind of manifest, the stretches of its text that are the runner's. */
const RUNNER_PARTS: [name: RegExp, parts: string | FindParts][] = [
  [
    /^pyproject\.toml$/,
    `${table("tool\\.(pytest|coverage|tox|mypy|pyright|ruff|pylint|poe|pdm\\.scripts|hatch\\.envs\\.[\\w-]+\\.scripts)")}|^pytest\\..*`,
  ],
  [/^setup\.cfg$/, table("tool:pytest|coverage:|tox:|testenv|flake8|mypy")],
  [/^Cargo\.toml$/, `${table("test\\]|profile\\.test")}|^(autotests|test|doctest|harness)\\s*=.*`],
  [/^\.cargo\/config(\.toml)?$/, "(^\\[target\\..*\\r?\\n((?!\\[).*\\r?\\n)*?|^)(?!\\[).*\\brunner\\s*=.*"],
  [/^\.npmrc$/, "^\\s*(script-shell|node-options|ignore-scripts|if-present)\\b.*"],
  [
    /^((GNUm|M|m)akefile|[jJ]ustfile)$/,
    (text) => [...text.matchAll(MAKE_ENTRY)].filter(([entry]) => isForTests(entry)),
  ],
  [/^CMakeLists\.txt$/, "^\\s*(add_test|set_tests_properties|enable_testing|gtest_discover_tests)\\s*\\([^)]*\\)"],
  [/^pom\.xml$/, "<plugin>((?!</plugin>)[^])*(surefire|failsafe)[^]*?</plugin>|<(skipTests|maven\\.test\\.[\\w.]+)>.*"],
  [/^build\.gradle(\.kts)?$/, block("test\\b|tasks\\.test\\b|tasks\\.\\w+[<(][^\\n]*[tT]est")],
  [/^vite\.config\.\w+$/, block("test\\s*:")],
];

/** `NDEBUG` turns C's assertions off, and `.IGNORE`, `MAKEFLAGS` and `SHELL` can make every recipe succeed. */
function isForTests(entry: string): boolean {
  const name = /^[^:=\n]*/.exec(entry)?.[0] ?? "";
  if (name.startsWith("#") || name.startsWith(".PHONY")) return false;
  return CHECK_NAME.test(name) || runsTests(entry) || /NDEBUG|^(\.IGNORE|MAKEFLAGS|SHELL)\b/.test(entry);
}

export function isManifest(path: string): boolean {
  return basename(path) === "package.json" || runnerPartsOf(path) !== undefined;
}

/** `isCheckScript` tells which further scripts of a `package.json` are the runner's. */
export function halvesOf(
  path: string,
  before: string,
  after: string,
  isCheckScript: (name: string) => boolean,
): Halves {
  const parts = runnerPartsOf(path);
  return parts ? halvesByLine(parts, before, after) : halvesOfPackage(before, after, isCheckScript);
}

type FindParts = (text: string) => RegExpExecArray[];

function runnerPartsOf(path: string): FindParts | undefined {
  const names = [basename(path), path.split("/").slice(-2).join("/")];
  const parts = RUNNER_PARTS.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1];
  return typeof parts === "string" ? (text) => [...text.matchAll(new RegExp(parts, "gm"))] : parts;
}

function halvesByLine(parts: FindParts, before: string, after: string): Halves {
  const halves = { onlyCode: "", onlyTests: "" };
  const comparator = (a: Line, b: Line): boolean => a.text === b.text && a.runner === b.runner;
  for (const { added, removed, value } of diffArrays(linesOf(before, parts), linesOf(after, parts), { comparator })) {
    for (const { text, runner } of value) {
      if (runner ? !added : !removed) halves.onlyCode += text;
      if (runner ? !removed : !added) halves.onlyTests += text;
    }
  }
  // Blank lines, and the end that the last line was given above, make no half differ from a whole.
  const bare = (text: string): string => text.replace(/\n\s*\n/g, "\n").trim();
  const exact = (half: string): string => [before, after].find((text) => bare(text) === bare(half)) ?? half;
  return { onlyCode: exact(halves.onlyCode), onlyTests: exact(halves.onlyTests) };
}

interface Line {
  text: string;
  runner: boolean;
}

function linesOf(text: string, parts: FindParts): Line[] {
  const spans = parts(text).map(({ index, 0: match }) => ({ start: index, end: index + match.length }));
  return [...text.matchAll(/[^\n]*\n|[^\n]+/g)].map(({ index, 0: line }) => ({
    text: line.endsWith("\n") ? line : `${line}\n`,
    // A blank line means nothing to either part.
    runner: line.trim() !== "" && spans.some(({ start, end }) => start < index + line.length && index < end),
  }));
}

function halvesOfPackage(before: string, after: string, isCheckScript: (name: string) => boolean): Halves {
  const [was, now] = [before || "{}", after || "{}"].map((text) => objectIn(text.replace(/^\xef\xbb\xbf/, "")));
  if (!was || !now) return { onlyCode: after, onlyTests: before };
  const oldScripts = isObject(was.scripts) ? was.scripts : {};
  const isRunnerScript = (name: string): boolean =>
    CHECK_NAME.test(name) || isCheckScript(name) || runsTests(String(oldScripts[name] ?? ""));
  const mixed = (code: JsonObject, tests: JsonObject): JsonObject => {
    const scripts = mix(code.scripts, tests.scripts, isRunnerScript);
    return {
      ...mix(code, tests, (key) => RUNNER_KEYS.includes(key)),
      scripts: code.scripts || Object.keys(scripts).length > 0 ? scripts : undefined,
    };
  };
  const indent = /^[ \t]+/m.exec(after)?.[0];
  const textOf = (object: JsonObject): string => {
    const json = JSON.stringify(object);
    if (json === JSON.stringify(was)) return before;
    return json === JSON.stringify(now) ? after : `${JSON.stringify(object, undefined, indent)}\n`;
  };
  const [onlyCode, onlyTests] = [textOf(mixed(now, was)), textOf(mixed(was, now))];
  // Where one part did not change, the other is the whole change, in whatever order its keys are.
  if (onlyTests === before) return { onlyCode: after, onlyTests };
  return onlyCode === before ? { onlyCode, onlyTests: after } : { onlyCode, onlyTests };
}

/** The values of `tests` for the runner's keys, and those of `code` for the others. */
function mix(code: unknown, tests: unknown, isRunnerKey: (key: string) => boolean): JsonObject {
  const [ofCode, ofTests] = [isObject(code) ? code : {}, isObject(tests) ? tests : {}];
  const keys = Object.keys({ ...ofCode, ...ofTests });
  const values = keys.map((key) => [key, (isRunnerKey(key) ? ofTests : ofCode)[key]]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}
