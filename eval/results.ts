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
export class Results {
  readonly #known = new Map<string, Result>();
  #endsInMidLine: boolean;

  constructor(private readonly file: string) {
    fs.mkdirSync(dirname(file), { recursive: true });
    // A file that cannot be written is found now, and not after the first trial.
    const text = fs.readFileSync(file, { encoding: "utf8", flag: "a+" });
    this.#endsInMidLine = /[^\n]$/.test(text);
    for (const [index, line] of text.split("\n").entries()) this.#read(line.trim(), index + 1);
  }

  get(conditions: Conditions): Result | undefined {
    return this.#known.get(keyOf(conditions));
  }

  add(given: Result): void {
    const result = resultSchema.parse(given);
    fs.appendFileSync(this.file, `${this.#endsInMidLine ? "\n" : ""}${JSON.stringify(result)}\n`);
    this.#endsInMidLine = false;
    this.#known.set(keyOf(result), result);
  }

  /** A line that a crash cut short is passed over, so its trial runs again. */
  #read(line: string, number: number): void {
    const object = objectIn(line);
    if (!object && OPENING.startsWith(line.slice(0, OPENING.length))) return;
    const { data } = resultSchema.safeParse(object);
    if (!data)
      throw new WaymarkError("invalid", `Line ${number} of ${this.file} is no result. Name another file with --out.`);
    this.#known.set(keyOf(data), data);
  }
}

function keyOf(conditions: Conditions): string {
  return JSON.stringify(conditionsSchema.parse(conditions));
}
