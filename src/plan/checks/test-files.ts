import { allows } from "../limits/limits.ts";
import type { Limits } from "../plan.ts";

// Which files are tests, by each language's conventions.

/** A file of test cases, which other tests do not build on. */
const CASES = [
  /(^|[/._-])(test|spec|cy|bench)\.([cm]?[jt]sx?|py|go|rb|rs|c|cc|cpp|exs|dart|lua|php|sh|zig)$/,
  /(^|\/)test[_-][^/]*\.\w+$|(^|\/)tests\.(py|rs|[cm]?js|c|cc|cpp|sh)$|\.test-d\.ts$|\.(t|bats|feature)$/,
  /[a-z\d](Tests?|Spec|IT)\.(java|kt|scala|groovy|cs|fs|swift|php)$/,
];
const FOLDERS =
  /(^|\/)(tests?|specs?|e2e|cypress|(unit|integration)[_-]?tests?|test[_-]?(data|fixtures|utils?|helpers?|support)|fixtures|goldens?|__(tests|mocks|snapshots|fixtures)__|[\w.]+\.Tests?)\//i;
const EXPECTED = /\.(snap|golden|ambr|expected)$|\.(approved|expected|golden)\.\w+$|(^|\/)expected([._/-]|$)/;
/** A runner reads these by itself, so even a new one can change what the old tests do. */
const SETTINGS = [
  /(^|\/)(conftest\.py|sitecustomize\.py|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc)$/,
  /(^|\/)(vitest|jest|playwright|cypress|ava|karma|web-test-runner)\.(config|conf|setup|workspace)\.[\w.]+$/,
  /(^|\/)(\.(mocha|nyc|c8|tap)rc(\.\w+)?|setupTests\.\w+|\.rspec|phpunit\.xml(\.dist)?|nextest\.toml|[\w.]+\.runsettings)$/,
  /(^|\/)(__mocks__\/|tests?\/(.*\/)?__init__\.py$|(pytest|unittest)\.py$)/,
];
const PROSE =
  /\.(md|mdx|rst|adoc)$|(^|\/)(readme|changelog|changes|history|news|licen[cs]e|authors)(\.txt)?$|^docs?\//i;

/** `globs` are the user's own, from the `tests` setting. */
export function isTestFile(path: string, globs: string[] = []): boolean {
  return (
    holdsCases(path) || FOLDERS.test(path) || EXPECTED.test(path) || isRunnerSettings(path) || isListed(path, globs)
  );
}

export function holdsCases(path: string): boolean {
  return CASES.some((pattern) => pattern.test(path));
}

export function isRunnerSettings(path: string): boolean {
  return SETTINGS.some((pattern) => pattern.test(path));
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}

/** Limits are compiled once for each object, and a step may list and change thousands of files. */
const asLimits = new WeakMap<string[], Limits>();

/** Whether a list of files, folders and globs, such as a step's `files`, covers the path. */
export function isListed(path: string, list: string[] = []): boolean {
  if (list.length === 0) return false;
  const limits = asLimits.get(list) ?? { only: list };
  asLimits.set(list, limits);
  return allows(limits, path);
}
