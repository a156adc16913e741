import type { Step } from "../plan.ts";
import { holdsCases, isTestFile } from "./test-files.ts";

// What can be told about a check from its text. None of it grants anything, so the words are split simply, not parsed.

/** Programs that look at files and never run them. */
const LOOKERS = /^(e?grep|fgrep|rg|test|\[\[?|ls|cat|wc|head|tail|find|stat|jq|sort|uniq|cut|cd|true|echo|exit)$/;
const RUNNERS =
  /(^|[\s/"'])(--test|node:test|vitest|jest|mocha|ava|tape?|uvu|jasmine|playwright|cypress|pytest|unittest|tox|nox|rspec|phpunit|ctest|bats)($|[\s"'])/;

/** The simple commands of a command line, each as its words without quotes. */
export function partsOf(command: string): string[][] {
  const parts: string[][] = [[]];
  for (const [token] of command.matchAll(/(?:[^\s'";&|()<>]|"(?:[^"\\]|\\.)*"|'[^']*')+|[<>]+&?\d?|[;&|()\n]/gs)) {
    if (/^[;&|()\n]$/.test(token)) parts.push([]);
    else if (!/^[<>]/.test(token)) parts.at(-1)?.push(token.replace(/["']/g, ""));
  }
  return parts.filter((words) => words.length > 0);
}

/** The words from the program's name on. */
export function fromProgram(words: string[]): string[] {
  const start = words.findIndex((word) => !/^(!|if|then|else|fi|env|time|exec|\w+=.*)$/s.test(word));
  return start < 0 ? [] : words.slice(start);
}

export function isLooker(words: string[]): boolean {
  const [program = "true", next] = fromProgram(words);
  return LOOKERS.test(program) || (program === "git" && /^(grep|ls-files)$/.test(next ?? ""));
}

/** Whether the check runs nothing of the project's, as in `grep -q x README.md`. It then stands on no test. */
export function onlyLooks(check: string): boolean {
  return !/\$\(|`|-exec/.test(check.replace(/'[^']*'/g, "")) && partsOf(check).every(isLooker);
}

/** Whether it passes when a program fails, as in `! npm test`. `! grep` says that something is gone, which should last. */
export function expectsFailure(check: string): boolean {
  const negated = partsOf(check).some((words) => words[0] === "!" && !isLooker(words));
  return negated || (/\$\?"? +(-ne 0|!= 0|-gt 0|(-eq|==?) [1-9])/.test(check) && !onlyLooks(check));
}

/** Whether the step's check is only meant to be true at the moment when the step ends. */
export function isOnce({ check = "", once }: Step): boolean {
  return once === true || expectsFailure(check);
}

/** The words that may be paths, also those inside quotes or after `=`. */
export function pathWords(text: string): string[] {
  const words = text.match(/[^\s"'`;&|<>()=,:]+/g) ?? [];
  return words.map((word) => word.replace(/^(\.\/)+|\/$/g, "")).filter((word) => /\w/.test(word));
}

/** Whether the text names this file: from the root, from a folder on the way to it, or as a Python module. */
export function namesFile(text: string, path: string): boolean {
  const module = path.endsWith(".py") ? path.slice(0, -3).replaceAll("/", ".") : undefined;
  return pathWords(text).some(
    (word) => word === path || word === module || (word.includes(".") && path.endsWith(`/${word}`)),
  );
}

/** Whether a command or a script starts a known test runner, or names tests by their path. */
export function runsTests(text: string): boolean {
  return (
    RUNNERS.test(text) ||
    /\b(cargo|go|npm|pnpm|yarn|bun|deno|dotnet|mix|make|mvn|gradlew?) +(run +)?test\b/.test(text) ||
    pathWords(text).some((word) => /\/|test/.test(word) && isTestFile(word))
  );
}

/** False only where the check names each file of cases that it runs, and this is another one. */
export function mayRun(check: string, path: string): boolean {
  if (!holdsCases(path) || /\$|`|\b(ignore|exclude|deselect)/i.test(check)) return true;
  const name = path.replace(/^.*\/|\.\w+$/g, "");
  return partsOf(check)
    .filter((words) => !isLooker(words))
    .map((words) => pathWords(words.join(" ")))
    .some(
      (words) =>
        !words.some(holdsCases) ||
        words.some(
          (word) => word.includes(name) || /[*?[{]/.test(word) || (!holdsCases(word) && isTestFile(`${word}/`)),
        ),
    );
}
