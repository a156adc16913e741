import { decodeText } from "../../text/decode.ts";
import { fromMarks } from "../../text/display.ts";
import { type Plan, PlanError, planStatus } from "../plan.ts";
import { withoutMarks } from "./marks.ts";
import type { PlanFile } from "./plan-file.ts";
import { readFile } from "./read.ts";
import { doubt } from "./reading/doubts.ts";
import { toLines } from "./reading/markdown/lines.ts";
import { orderByMarks } from "./reading/steps/order.ts";
import { stepsOf } from "./reading/steps/read-steps.ts";

const MAX_BYTES = 5_000_000;
const MAX_LINES = 100_000;

/**
 * Reads a plan: one that `formatPlan` wrote, or any list of steps in Markdown or plain text. Give it the file's bytes,
 * and it finds their encoding. Throws a `PlanError` that names the line and the cause.
 *
 * @example
 * const plan = parsePlan("1. Add a limiter\n2. Put it in front of the login route");
 */
export function parsePlan(file: string | Uint8Array): Plan {
  return parsePlanFile(file).plan;
}

/** The plan, and how it was read. The file's `path` helps to tell its format. */
export function parsePlanFile(file: string | Uint8Array, { path }: { path?: string } = {}): PlanFile {
  const texts = textLines(file);
  const { format, title, task, notes, limits, drafts, ...reading } = readFile(texts, path);
  if (drafts.length === 0) {
    const heading = toLines(texts, 1).find((line) => !line.literal && /^#+\s+steps\s*$/i.test(line.text));
    const advice =
      'Write them as a numbered list ("1. Add a limiter"), under a "## Steps" heading if there are other lists.';
    throw new PlanError(`The plan has no steps. ${advice}`, heading?.number ?? 1);
  }
  const { steps, idOf } = stepsOf(drafts);
  const forward = format === "Waymark" ? [] : orderByMarks(steps, drafts, idOf);
  const plan: Plan = { title, task, notes, limits, steps, revision: 1, status: planStatus(steps, false, false) };
  if (reading.source) plan.source = fromMarks(reading.source);
  const hashes = Object.entries(reading.hashes).map(([name, hash]) => [fromMarks(name), hash]);
  const places = steps.flatMap(({ id }, index) => {
    const place = drafts[index]?.place;
    return place ? [[fromMarks(id), place] as const] : [];
  });
  return {
    plan: withoutMarks(plan),
    hashes: Object.fromEntries(hashes),
    format,
    warnings: [
      ...reading.warnings,
      ...doubt(
        "A step depends on a later one",
        forward,
        "Steps run in the order written: move it down to have it wait.",
      ),
    ],
    places: new Map(places),
  };
}

function textLines(file: string | Uint8Array): string[] {
  if (file.length > MAX_BYTES) throw new PlanError("The file is larger than 5 MB, which is too large for a plan.");
  const text = decodeText(file);
  if (text === undefined) throw new PlanError("The file is not text. Save the plan as Markdown or plain text.");
  const texts = text.split("\n", MAX_LINES + 1);
  if (texts.length > MAX_LINES)
    throw new PlanError("The file has more than 100,000 lines, which is too many for a plan.");
  return texts;
}
