import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { TestHints } from "../../engine/ports.ts";
import { fromProgram, isLooker, namesFile, partsOf, pathWords, runsTests } from "../../plan/checks/command.ts";
import { isListed } from "../../plan/checks/test-files.ts";
import { isObject, objectIn } from "../../text/json.ts";
import { isProjectPath, onDisk } from "../snapshots/names.ts";
import { lstat } from "../snapshots/scan/disk.ts";

/** A name that says that a script, a target or a task is there to check something. */
export const CHECK_NAME =
  /(^|[^a-z])(pre|post|run|type)?(tests?|checks?|verify|validate|lint|smoke|spec|ci|coverage)($|[^a-z])/i;
const INTERPRETER = /^(node|tsx|ts-node|bun|deno|(ba|z|da)?sh|source|\.|python[\d.]*|ruby|perl|php|lua|Rscript)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|npm-run-all|run-[sp])$/;
/** A step may well be there to change these files, so they are tests only for a check that runs their program. */
const SETTINGS_OF: [program: RegExp, settings: RegExp][] = [
  [/^(vue-)?tsc$/, /^[tj]sconfig.*\.json$/],
  [/^eslint$/, /^(\.eslint(rc.*|ignore)|eslint\.config\.\w+)$/],
  [/^biome$/, /^biome\.jsonc?$/],
  [/^prettier$/, /^(\.prettier(rc.*|ignore)|prettier\.config\.\w+)$/],
  [/^(ruff|flake8|pylint|mypy|pyright)$/, /^(\.?ruff\.toml|\.flake8|\.?pylintrc|\.?mypy\.ini|pyrightconfig\.json)$/],
  [/^golangci-lint$/, /^\.golangci\.\w+$/],
  [/^clippy$/, /^\.?clippy\.toml$/],
  [/^rubocop$/, /^\.rubocop.*\.yml$/],
];
const MAX_SCRIPT_BYTES = 200_000;

/** What some checks run, as far as their words, the root `package.json`, the Makefile and shell scripts tell. */
export class CheckScripts {
  /** The names of the scripts of `package.json` that are run. */
  readonly npmScripts = new Set<string>();
  /** Each simple command that runs something, from its program on. */
  readonly #commands: string[][] = [];

  constructor(
    private readonly dir: string,
    private readonly hints: TestHints,
  ) {
    const texts = new Set(hints.checks);
    // The set grows while it is walked.
    for (const text of texts) {
      for (const words of partsOf(text)
        .filter((part) => !isLooker(part))
        .map(fromProgram)) {
        this.#commands.push(words);
        for (const next of this.#scriptsRunBy(words)) texts.add(next);
      }
    }
  }

  /** Whether a check uses this file in order to check something else. `oldText` is `undefined` for a new file. */
  async standsOn(path: string, oldText: (() => Promise<string>) | undefined): Promise<boolean> {
    const naming = this.#commands.filter((words) => namesFile(words.join(" "), path));
    if (naming.length > 0 && CHECK_NAME.test(basename(path)) && !/(^|\/)(src|lib|app)\//.test(path)) return true;
    if (this.#isTheWork(path)) return false;
    if (this.#readsSettings(basename(path))) return true;
    if (!oldText) return false;
    const comparisons = naming.filter(([program = ""]) => /^(diff|cmp)$/.test(program));
    if (comparisons.some((words) => words.includes("-") || this.isBesideTheWork(path))) return true;
    const runs = naming.some(
      ([program = "", ...args]) =>
        namesFile(program, path) || [program, ...args].some((word) => INTERPRETER.test(word)),
    );
    return runs && (this.isBesideTheWork(path) || runsTests(await oldText()));
  }

  /** Whether the step says what it will write, and this file is not part of that. */
  isBesideTheWork(path: string): boolean {
    return this.hints.listed.length > 0 && !this.#isTheWork(path);
  }

  #isTheWork(path: string): boolean {
    return isListed(path, this.hints.listed) || this.hints.description.includes(basename(path));
  }

  #readsSettings(name: string): boolean {
    const programs = this.#commands.flat().map((word) => basename(word));
    return SETTINGS_OF.some(([program, settings]) => settings.test(name) && programs.some((p) => program.test(p)));
  }

  #scriptsRunBy(words: string[]): string[] {
    const [program = "", ...args] = words;
    const shellScripts = pathWords(words.join(" "))
      .map((path) => this.#read(path))
      .filter((text) => /^#!.*\b(ba|z|da)?sh\b/.test(text));
    const named = /^(ba|z|da)?sh$/.test(program) ? args.map((arg) => this.#read(arg) || arg) : [];
    const recipes = program === "make" ? (this.#read("Makefile").match(/(?<=^\t[@-]*)[^@-].*/gm) ?? []) : [];
    return [
      ...shellScripts,
      ...named,
      ...recipes,
      ...(PACKAGE_MANAGER.test(program) ? this.#npmScriptsNamed(args) : []),
    ];
  }

  #npmScriptsNamed(args: string[]): string[] {
    const scripts = objectIn(this.#read("package.json"))?.scripts;
    if (!isObject(scripts)) return [];
    const names = args.flatMap((name) => [name, `pre${name}`, `post${name}`]).filter((name) => name in scripts);
    for (const name of names) this.npmScripts.add(name);
    return names.map((name) => String(scripts[name]));
  }

  #read(path: string): string {
    const stats = isProjectPath(path) && !path.includes("\0") ? lstat(this.dir, path) : undefined;
    return stats?.isFile() && stats.size <= MAX_SCRIPT_BYTES ? readFileSync(onDisk(this.dir, path), "utf8") : "";
  }
}
