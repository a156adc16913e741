import { resolve } from "node:path";
import picomatch from "picomatch";
import { lastLines } from "../../src/cli/output/event-lines.ts";
import { indent, print, tell, warning } from "../../src/cli/output/print.ts";
import { WaymarkError } from "../../src/text/errors.ts";
import { count } from "../../src/text/text.ts";
import { withModel } from "../model.ts";
import { type Exercise, exercisesIn, referenceOf } from "./exercises.ts";
import { readFlags } from "./flags.ts";
import { judge } from "./judge.ts";
import { describeResult, openResults, report } from "./results.ts";
import { runExercise } from "./trial.ts";

/** Aider's published scores are over this many exercises. */
const WHOLE_SET = 225;
/** A reference solution may need a package that is not there, so one failure does not rule a language out. */
const PROBES = 3;

export async function evaluatePolyglot(signal: AbortSignal): Promise<void> {
  const flags = readFlags();
  // npm runs a script in the package's folder, wherever it was called.
  const all = exercisesIn(resolve(process.env.INIT_CWD ?? "", flags.polyglot));
  const exercises = chosen(all, flags.task);
  if (flags.reference) return testReferences(exercises, signal);
  const { model: name, effort, maxMoves } = flags;
  if (!name) throw new WaymarkError("invalid", "Name a model with --model, or add --reference.");

  const conditions = { model: name, effort, maxMoves };
  const results = openResults(flags.out);
  const resultOf = ({ name: exercise }: Exercise): ReturnType<typeof results.get> =>
    results.get({ ...conditions, exercise });
  const left = exercises.filter((exercise) => !resultOf(exercise));
  tell(`${count(exercises.length, "exercise")}, of which ${flags.out} has ${exercises.length - left.length}.`);
  try {
    if (left.length === 0) return;
    await withModel({ ...flags, model: name }, signal, async (model) => {
      const due = await runnable(left, all, signal);
      for (const [index, exercise] of due.entries()) {
        const score = await runExercise(exercise, model, { effort, maxMoves }, signal);
        const result = { ...conditions, exercise: exercise.name, ...score };
        results.add(result);
        tell(`${index + 1}/${due.length} ${describeResult(result)}`);
      }
    });
  } finally {
    const done = exercises.flatMap((exercise) => resultOf(exercise) ?? []);
    const partial = done.length < WHOLE_SET ? [`Aider's published scores are over all ${WHOLE_SET} exercises.`] : [];
    if (done.length > 0)
      print(`${name}, ${done.length} of ${count(exercises.length, "exercise")}`, ...report(done), ...partial);
  }
}

function chosen(all: Exercise[], globs: string): Exercise[] {
  const matching = globs.split(",").flatMap((glob) => {
    const found = all.filter(({ name }) => glob.trim() && picomatch.isMatch(name, glob.trim()));
    if (found.length > 0) return found;
    throw new WaymarkError("invalid", `No exercise is named "${glob}". A name is like ${all[0]?.name}, or python/*.`);
  });
  return [...new Set(matching)];
}

/** A missing compiler must not be scored against the model, so a language counts only once a reference solution passes. */
async function runnable(exercises: Exercise[], all: Exercise[], signal: AbortSignal): Promise<Exercise[]> {
  const working = new Set<string>();
  for (const language of new Set(exercises.map((exercise) => exercise.language))) {
    let output = "";
    for (const probe of all.filter((exercise) => exercise.language === language).slice(0, PROBES)) {
      const result = await judge(probe, referenceOf(probe), signal);
      output = result.output;
      if (!result.passed) continue;
      working.add(language);
      break;
    }
    if (!working.has(language))
      tell(warning(`${language} is skipped, since its reference solutions fail here:`), ...indent(lastLines(output)));
  }
  if (working.size === 0) throw new WaymarkError("invalid", "None of these exercises can run on this machine.");
  return exercises.filter(({ language }) => working.has(language));
}

async function testReferences(exercises: Exercise[], signal: AbortSignal): Promise<void> {
  let passes = 0;
  for (const exercise of exercises) {
    const { passed, output } = await judge(exercise, referenceOf(exercise), signal);
    if (passed) passes++;
    tell(`${exercise.name}: ${passed ? "passes" : "fails"}`, ...indent(passed ? [] : lastLines(output)));
  }
  print(`${passes} of ${count(exercises.length, "reference solution")} passed.`);
  if (passes < exercises.length) process.exitCode = 1;
}
