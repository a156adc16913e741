import fs from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import * as z from "zod";
import { decodeText } from "../../src/text/decode.ts";
import { WaymarkError } from "../../src/text/errors.ts";
import { parseJson } from "../../src/text/json.ts";
import { LANGUAGES, type Language } from "./languages.ts";

export interface Exercise {
  /** `language/name`. */
  name: string;
  language: Language;
  folder: string;
  /** The files that the model gets, and may change. */
  solution: string[];
  tests: string[];
  examples: string[];
}

const path = z.string().refine((name) => !name.startsWith("/") && !name.split("/").includes(".."));
const configSchema = z.object({
  files: z.object({ solution: z.array(path).min(1), test: z.array(path).min(1), example: z.array(path).default([]) }),
});

/** Aider keeps these from the model, even where an exercise counts them as part of its solution. */
const BUILD_FILES = ["CMakeLists.txt", "Cargo.toml"];
const INSTRUCTIONS = ["introduction.md", "instructions.md", "instructions.append.md"];

/** The exercises in a checkout of Aider-AI/polyglot-benchmark. */
export function exercisesIn(checkout: string): Exercise[] {
  const exercises = (Object.keys(LANGUAGES) as Language[]).flatMap((language) => {
    const practice = resolve(checkout, language, "exercises", "practice");
    const entries = fs.existsSync(practice) ? fs.readdirSync(practice, { withFileTypes: true }) : [];
    const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
    return names.sort().map((name) => exerciseIn(join(practice, name), language));
  });
  if (exercises.length > 0) return exercises;
  throw new WaymarkError("invalid", `${checkout} has no exercises. Name a checkout of Aider-AI/polyglot-benchmark.`);
}

function exerciseIn(folder: string, language: Language): Exercise {
  const config = join(folder, ".meta", "config.json");
  const { data } = configSchema.safeParse(parseJson(textOf(config)));
  if (!data) throw new WaymarkError("invalid", `${config} is missing, or does not name the exercise's files.`);
  const { test: tests, example: examples } = data.files;
  const withheld = [...BUILD_FILES, ...tests, ...examples];
  const solution = data.files.solution.filter((file) => !withheld.includes(file));
  return { name: `${language}/${basename(folder)}`, language, folder, solution, tests, examples };
}

export function instructionsOf({ folder }: Exercise): string {
  return INSTRUCTIONS.map((name) => textOf(join(folder, ".docs", name)).trim())
    .filter(Boolean)
    .join("\n\n");
}

/** Files to lay over an exercise: for each path in it, the file that takes its place. */
export type Solution = Map<string, string>;

/** The exercise's files as they are in a folder. */
export function solutionIn(folder: string, { solution }: Exercise): Solution {
  return new Map(solution.map((file) => [file, join(folder, file)]));
}

/** A Java example has the name of its class. Any other stands for the file of its own kind. */
export function referenceOf({ folder, language, solution, examples }: Exercise): Solution {
  const [first = ""] = solution;
  const placeOf = (example: string): string =>
    language === "java"
      ? join(dirname(first), basename(example))
      : (solution.find((file) => extname(file) === extname(example)) ?? first);
  return new Map(examples.map((example) => [placeOf(example), join(folder, example)]));
}

export function copySolution(solution: Solution, to: string): void {
  for (const [file, source] of solution) fs.cpSync(source, join(to, file));
}

export function textOf(file: string): string {
  return (fs.existsSync(file) && decodeText(fs.readFileSync(file))) || "";
}
