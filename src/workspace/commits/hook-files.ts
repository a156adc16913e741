import { basename, dirname, join, resolve } from "node:path";
import { isProse } from "../../plan/checks/test-files.ts";
import { entriesOf, existing, isWithin, statOf, textOf } from "../shell/paths.ts";
import { fieldsOf, type UserGit } from "../user-git.ts";

// Which files a commit could run or obey. A hook is any program, so this errs towards naming a file.

/** The hooks that a commit starts, the last two through the index and the branch. */
const COMMIT_HOOKS = [
  "pre-commit",
  "prepare-commit-msg",
  "commit-msg",
  "post-commit",
  "post-index-change",
  "reference-transaction",
];
/** Git's settings that name a program which a commit starts. */
const PROGRAM_SETTING = /^(filter\..*\.(clean|process)|gpg\..*(program|command)|hook\..*\.command)\n/i;
/** What hook managers and the linters that they start read unasked. Much of it can hold code. */
export const TOOL_SETTINGS =
  /(^|\/)(package\.json|pyproject\.toml|setup\.(py|cfg)|(tox|mypy)\.ini|Cargo\.toml|build\.rs|(GNUm|[Mm])akefile|[Jj]ustfile|Rakefile|Gemfile|composer\.json|\.?lefthook[^/]*|\.pre-commit-[^/]*|\.(overcommit|rubocop|golangci)[^/]*|\.flake8|\.pnpmfile\.cjs|\.[\w-]+rc(\.\w+)?|[^/]*\.config\.\w+)$|(^|\/)(\.husky|\.lefthook|\.?git-?hooks|\.cargo|\.yarn|node_modules|\.?venv)\//;
/** A hook that runs the tests or a build runs the project's own code, whichever file that is in. */
export const RUNS_PROJECT =
  /\b(pytest|unittest|tox|nox|vitest|jest|mocha|rspec|phpunit|make|gradlew?|mvn|(npm|pnpm|yarn|bun|deno|go|cargo|dotnet|node)\s+(run\s+|--)?(test|build))\b/;
const SCRIPT_RUNNER = /\b(npm|pnpm|yarn|bun)\b/;
/** The manifests of hook managers: each names the commands that its hooks run. */
const MANAGER_FILES =
  /^(\.pre-commit-config\.ya?ml|\.?lefthook(-local)?\.\w+|\.lintstagedrc.*|lint-staged\.config\.\w+)$/;
const ENDINGS = ["", ".js", ".mjs", ".cjs", ".ts", ".py"];
const MAX_FILES_READ = 300;
const MAX_FILE_BYTES = 500_000;

export function hasHook(hooks: string, name: string): boolean {
  return ((statOf(join(hooks, name))?.mode ?? 0) & 0o111) !== 0;
}

/** Tests of absolute paths. */
interface HookFiles {
  /** Whether a commit could run or obey this file. */
  has(path: string): boolean;
  /** The same for an ignored file. A project's tests write many, so there it is not enough that a hook runs them. */
  hasIgnored(path: string): boolean;
  /** Whether a commit starts any hook, or obeys any file of the work tree. */
  any: boolean;
}

/** `hooks` is git's folder of hooks, and `git.folder` the repository's top. */
export async function hookFiles(git: UserGit, hooks: string): Promise<HookFiles> {
  const top = git.folder;
  const settings = fieldsOf(await git.text(["config", "--list", "-z", "--show-origin"]));
  const settingsFiles = settings.flatMap((field) => (field.startsWith("file:") ? resolve(top, field.slice(5)) : []));
  const programs = settings.filter((field) => PROGRAM_SETTING.test(field));
  const active = COMMIT_HOOKS.filter((name) => hasHook(hooks, name));
  // Husky's hooks lie in `.husky/_`, and run the file of the same name one folder up.
  const folder = basename(hooks) === "_" ? dirname(hooks) : hooks;
  const managers = active.length > 0 ? entriesOf(top).filter(({ name }) => MANAGER_FILES.test(name)) : [];
  const { files, text } = follow(top, programs, [
    ...active.flatMap((name) => [join(hooks, name), join(folder, name)]),
    ...managers.map(({ name }) => join(top, name)),
  ]);
  const runsProject = RUNS_PROJECT.test(text);
  const named = new Set([...files, ...settingsFiles, ...existing(settingsFiles)]);
  const folders = [folder, ...existing([folder])];
  const hasIgnored = (path: string): boolean =>
    named.has(path) ||
    folders.some((each) => isWithin(each, path)) ||
    (active.length > 0 && TOOL_SETTINGS.test(path.slice(top.length)));
  const inWorkTree = (path: string): boolean => isWithin(top, path) && !path.includes("/.git/");
  return {
    has: (path) => hasIgnored(path) || (runsProject && !isProse(path)),
    hasIgnored,
    any: active.length > 0 || [...named, ...folders].some(inWorkTree),
  };
}

/** The paths that these commands and files name, and those that they name in turn, with all their text. */
export function follow(top: string, commands: string[], start: string[]): { files: Set<string>; text: string } {
  const files = new Set(start);
  const texts: string[] = [];
  const scripts = new Map(scriptsOf(top));
  const scan = (source: string, from: string): void => {
    const text = source.replace(/^\s*#(?!!).*/gm, "");
    texts.push(text);
    for (const word of new Set(text.match(/[\p{L}\p{N}_@:./-]+/gu))) {
      // What follows a variable or `$(dirname "$0")` begins with a slash, and is relative all the same.
      const paths = [top, from].flatMap((base) => ENDINGS.map((ending) => join(base, word + ending)));
      for (const path of [resolve(top, word), ...paths])
        if (isWithin(top, path) && statOf(path)?.isFile()) files.add(path);
      const script = SCRIPT_RUNNER.test(text) || word === "lint-staged" ? scripts.get(word) : undefined;
      if (script !== undefined && scripts.delete(word)) scan(script, top);
    }
  };
  for (const command of commands) scan(command, top);
  let read = 0;
  for (const file of files) {
    for (const real of existing([file])) files.add(real);
    const isScript = !/node_modules|package\.json$/.test(file) && !isProse(file);
    if (isScript && (statOf(file)?.size ?? 0) < MAX_FILE_BYTES && read++ < MAX_FILES_READ)
      scan(textOf(file), dirname(file));
  }
  return { files, text: texts.join("\n") };
}

/** The scripts of `package.json` by name, and lint-staged's commands. */
function scriptsOf(top: string): [string, string][] {
  try {
    const { scripts = {}, "lint-staged": staged = {} } = JSON.parse(textOf(join(top, "package.json")));
    return Object.entries({ ...scripts, "lint-staged": JSON.stringify(staged) }).map(([name, text]) => [
      name,
      `${text}`,
    ]);
  } catch {
    return [];
  }
}
