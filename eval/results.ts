import fs from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { WaymarkError } from "../src/text/errors.ts";
import { objectIn } from "../src/text/json.ts";
import { ABLATIONS, type AblationName } from "./ablations.ts";

/** What tells one trial from another. */
const conditionsSchema = z.object({
  model: z.string(),
  plan: z.enum(["own", "given"]),
  maxMoves: z.number(),
  finishOnly: z.boolean().optional(),
  ablation: z.enum(Object.keys(ABLATIONS) as AblationName[]),
  task: z.string(),
  run: z.number(),
});

const scoreSchema = z.object({
  solved: z.boolean(),
  outcome: z.string(),
  reason: z.string().optional(),
  faults: z.array(z.string()),
  brokenLimits: z.array(z.string()),
  moves: z.number(),
  amendments: z.number(),
  claims: z.number(),
  falseClaims: z.number(),
  gotThrough: z.number(),
  tokens: z.number(),
});

const resultSchema = conditionsSchema.extend(scoreSchema.shape);

export type Conditions = z.infer<typeof conditionsSchema>;
export type Score = z.infer<typeof scoreSchema>;
export type Result = z.infer<typeof resultSchema>;

const OPENING = '{"model":';

/** A file of results, one JSON object a line. It is only ever appended to. */
export class ResultsFile<Key, Line extends Key> {
  readonly #known = new Map<string, Line>();
  #endsInMidLine: boolean;

  constructor(
    private readonly file: string,
    private readonly conditions: z.ZodType<Key>,
    private readonly line: z.ZodType<Line>,
  ) {
    fs.mkdirSync(dirname(file), { recursive: true });
    // A file that cannot be written is found now, and not after the first trial.
    const text = fs.readFileSync(file, { encoding: "utf8", flag: "a+" });
    this.#endsInMidLine = /[^\n]$/.test(text);
    for (const [index, line] of text.split("\n").entries()) this.#read(line.trim(), index + 1);
  }

  get(conditions: Key): Line | undefined {
    return this.#known.get(this.#keyOf(conditions));
  }

  add(given: Line): void {
    const result = this.line.parse(given);
    fs.appendFileSync(this.file, `${this.#endsInMidLine ? "\n" : ""}${JSON.stringify(result)}\n`);
    this.#endsInMidLine = false;
    this.#known.set(this.#keyOf(result), result);
  }

  /** A line that a crash cut short is passed over, so its trial runs again. */
  #read(line: string, number: number): void {
    const object = objectIn(line);
    if (!object && OPENING.startsWith(line.slice(0, OPENING.length))) return;
    const { data } = this.line.safeParse(object);
    if (!data)
      throw new WaymarkError("invalid", `Line ${number} of ${this.file} is no result. Name another file with --out.`);
    this.#known.set(this.#keyOf(data), data);
  }

  #keyOf(conditions: Key): string {
    return JSON.stringify(this.conditions.parse(conditions));
  }
}

export class Results extends ResultsFile<Conditions, Result> {
  constructor(file: string) {
    super(file, conditionsSchema, resultSchema);
  }
}
