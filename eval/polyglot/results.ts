import * as z from "zod";
import { table } from "../../src/cli/output/print.ts";
import { count, dollars, figure } from "../../src/text/text.ts";
import { ResultsFile } from "../results.ts";

/** What tells one trial from another. */
const conditionsSchema = z.object({
  model: z.string(),
  effort: z.string().optional(),
  maxMoves: z.number(),
  exercise: z.string(),
});

const scoreSchema = z.object({
  /** Whether the tests passed, each time that they ran. */
  tries: z.array(z.boolean()),
  outcome: z.string(),
  reason: z.string().optional(),
  input: z.number(),
  output: z.number(),
  cost: z.number().optional(),
});

type Conditions = z.infer<typeof conditionsSchema>;
export type Score = z.infer<typeof scoreSchema>;
export type Result = Conditions & Score;

export function openResults(file: string): ResultsFile<Conditions, Result> {
  return new ResultsFile(file, conditionsSchema, conditionsSchema.extend(scoreSchema.shape));
}

export function describeResult(result: Result): string {
  const passedAt = result.tries.indexOf(true) + 1;
  const verdict = passedAt > 0 ? `passed at try ${passedAt}` : `not passed (${result.outcome})`;
  return `${result.exercise}: ${verdict}, ${count(result.input + result.output, "token")}, cost ${costOf([result])}`;
}

/** A row for each language, and one for all. */
export function report(results: Result[]): string[] {
  const languageOf = ({ exercise }: Result): string => exercise.split("/")[0] ?? "";
  const rows = [...new Set(results.map(languageOf))].map((language) =>
    row(
      language,
      results.filter((result) => languageOf(result) === language),
    ),
  );
  const heading = ["language", "exercises", "first try", "within two", "tokens in", "tokens out", "cost"];
  return table([heading, ...rows, row("all", results)]);
}

function row(label: string, results: Result[]): string[] {
  const within = (most: number): string => {
    const passed = results.filter(({ tries }) => tries.slice(0, most).includes(true)).length;
    return `${passed} (${((100 * passed) / results.length).toFixed(1)}%)`;
  };
  const tokens = (kind: "input" | "output"): string => figure(results.reduce((sum, result) => sum + result[kind], 0));
  return [label, String(results.length), within(1), within(2), tokens("input"), tokens("output"), costOf(results)];
}

function costOf(results: Result[]): string {
  if (results.some(({ cost }) => cost === undefined)) return "unknown";
  return dollars(results.reduce((sum, { cost = 0 }) => sum + cost, 0));
}
