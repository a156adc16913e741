import { fromProgram, partsOf } from "../../../checks/command.ts";
import { matchFence } from "../../syntax.ts";
import type { Line } from "../markdown/lines.ts";
import { splitSpans } from "../steps/values.ts";

// Which of another author's commands may become a check. A missed check costs a proof, and a wrong one rewards the
// wrong work, so whatever is not known to judge by its exit code stays text.

const JUDGES =
  /^(?:pytest|unittest|tox|nox|mypy|pyright|flake8|pylint|tsc|vue-tsc|eslint|jest|vitest|mocha|rspec|rubocop|phpunit|phpstan|pest|ctest|bats|shellcheck)$/;
const LAUNCHERS =
  /^(?:npm|npx|pnpm|yarn|bunx?|node|deno|tsx|python[\d.]*|uv|poetry|ruff|biome|cargo|go|make|cmake|mvnw?|gradlew?|dotnet|swift|xcodebuild|flutter|dart|mix|bundle|rake|rails|php|composer|docker|bash|sh|just|turbo|nx)$/;
const VERDICT =
  /(?:^|[^a-z])(?:tests?|spec|check|typecheck|verify|validate|lint|clippy|vet|analyze|build|compile)(?:$|[^a-z])/i;
const NEVER_ENDS =
  /^(?:dev|start|serve|server|runserver|preview|up|open|storybook|-w|--ui|--debug|--pdb|-it)$|watch|:(?:dev|ui)$/i;
const CHANGES_THINGS =
  /^(?:i|install|add|remove|rm|init|new|create|migrate.*|deploy|publish|push|make:.*|-u|--update.*|--write|--fix)$|:fix$/;
/** Gaps for the reader to fill, the author's own folders, and shell syntax that hides an exit code. */
const UNFIT =
  /(?<!\/)\.\.\.|\.\.\.\S|…|<[^>]*>|path\/to|[|;$`#]|(?<![&>])&(?!&)|(?:^|[\s"'=])(?:~|\/(?:Users|home)|[A-Z]:)[\\/]/;

const SAYS_PASS =
  /\b(?:pass(?:es|ed|ing)?|succeeds?|success(?:ful(?:ly)?)?|green|clean(?:ly)?|ok|compiles|builds|exits? (?:with )?(?:code )?0|(?:no|0|zero|without) (?:\w+ )?(?:errors?|failures?))\b|通过|成功|проход/i;
const SAYS_OTHERWISE =
  /\b(?:fail\w*|errors?|red|not|except|only|nothing|empty|no (?:match|result|hit|output|tests? (?:ran|found|collected))\w*|pre-?existing|skip\w*|or|if|falha\w*)\b|n't\b|失败|失敗/i;

/** Whether the command ends by itself, and its exit code is a verdict on the project. */
export function givesVerdict(command: string): boolean {
  if (UNFIT.test(command.replace(/'[^']*'|"[^"$`]*"/g, "''")) || /\.\.\.["']|…|\n/.test(command)) return false;
  const parts = partsOf(command)
    .map(fromProgram)
    .filter(([program]) => program !== "cd");
  return parts.length > 0 && parts.every(isJudge);
}

function isJudge([path = "", ...rest]: string[]): boolean {
  const program = path.replace(/^.*\//, "");
  if (program === "test") return /^-[a-z]$|^!$/.test(rest[0] ?? "") || path !== program;
  if (program === "grep" || program === "rg") return rest.some((word) => /^-[a-zA-Z]*q/.test(word));
  if (rest.some((word) => NEVER_ENDS.test(word) || CHANGES_THINGS.test(word))) return false;
  if (JUDGES.test(program) || (program === "make" && rest.length === 0)) return true;
  const names = rest.map((word) => word.replace(/^.*\//, ""));
  if (LAUNCHERS.test(program)) return names.some((name) => JUDGES.test(name) || VERDICT.test(name));
  return path.startsWith("./") && VERDICT.test(program) && !/\.(?!sh$)\w+$/.test(program);
}

/** Whether the words about a command say that something other than its success is expected. */
function expectsOtherwise(remark: string): boolean {
  return SAYS_OTHERWISE.test(remark.replace(/\b(?:no|0|zero|without) (?:\w+ )?(?:errors?|fail\w+)/gi, ""));
}

export function expectsSuccess(remark: string): boolean {
  return SAYS_PASS.test(remark) && !expectsOtherwise(remark);
}

/** Whether a step's words say that its tests are to fail, as where they are written before the code. */
export function leavesTestsFailing(text: string): boolean {
  return /\bfailing (?:\w+ )?tests?\b|\b(?:must|should|will|to|they|it) (?:\w+ )?fails?\b|\bred phase\b|\(red\)/i.test(
    text,
  );
}

/** One command that passes if all do. A `cd` in one must not move the next. */
export function allOf(commands: string[]): string {
  const unique = [...new Set(commands)];
  return unique.map((command) => (unique.length > 1 && /\bcd /.test(command) ? `(${command})` : command)).join(" && ");
}

/** The commands of a script, if every line gives a verdict, and no comment expects otherwise. */
export function commandsOfScript(texts: string[]): string[] {
  const lines = texts.map((text) => text.trim()).filter(Boolean);
  const script = lines.filter((text) => !text.startsWith("#")).join(" && ");
  return givesVerdict(script) && !lines.some((text) => text.startsWith("#") && expectsOtherwise(text)) ? [script] : [];
}

/** What a line such as `Expected: PASS` says, if it is the next line with text from `index` on. */
export function expectationAt(lines: Line[], index: number): string | undefined {
  const next = lines.slice(index, index + 3).find(({ blank }) => !blank);
  return /^[\s*_-]*Expect(?:ed)?[\w ]{0,10}[*_]*[:：][*_]*(.*)/i.exec(next?.text ?? "")?.[1];
}

/**
 * From `Run: command` over `Expected: PASS`. Of a command that is run twice, the last expectation counts. A
 * step that ends with a test that is meant to fail has none.
 */
export function commandsMeantToPass(lines: Line[]): string[] {
  const verdicts = new Map<string, boolean>();
  let endsFailing = false;
  for (const [index, line] of lines.entries()) {
    const value = line.literal ? undefined : /^[\s*_-]*Run[*_]*:[*_]*(.*)/.exec(line.text)?.[1]?.trim();
    if (value === undefined) continue;
    const { texts, end } = value ? { texts: spanOf(value), end: index + 1 } : fenceAt(lines, index + 1);
    const expected = expectationAt(lines, end) ?? "";
    const passes = expectsSuccess(expected);
    if (passes || /^\W*(?:fail|red\b)/i.test(expected)) endsFailing = !passes;
    for (const command of commandsOfScript(texts)) verdicts.set(command, passes);
  }
  return [...verdicts].flatMap(([command, passes]) => (passes && !endsFailing ? [command] : []));
}

function spanOf(text: string): string[] {
  const [before, code = "", after, ...more] = splitSpans(text);
  return before === "" && /^\.?$/.test(after ?? "") && more.length === 0 ? [code] : [];
}

function fenceAt(lines: Line[], index: number): { texts: string[]; end: number } {
  const start = lines[index]?.blank ? index + 1 : index;
  if (!/^(?:sh|bash|shell|zsh)?$/.test(matchFence(lines[start]?.text ?? "")?.info ?? "none"))
    return { texts: [], end: index };
  let end = start + 1;
  while (lines[end]?.literal && !matchFence(lines[end]?.text ?? "")) end++;
  return { texts: lines.slice(start + 1, end).map(({ text }) => text), end: end + 1 };
}
