import { decodeText } from "../../text/decode.ts";
import { fromMarks } from "../../text/display.ts";
import { type Plan, PlanError, planStatus } from "../plan.ts";
import { withoutMarks } from "./marks.ts";
import type { PlanFile } from "./plan-file.ts";
import { joinParagraphs, readDocument, readOwnDocument, unwrap } from "./reading/document.ts";
import { readFrontMatter } from "./reading/front-matter.ts";
import { toLines } from "./reading/lines.ts";
import { draftOf, refuseTooMany, stepsOf } from "./reading/read-steps.ts";
import { oneLine } from "./syntax.ts";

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
export function parsePlanFile(file: string | Uint8Array, _options: { path?: string } = {}): PlanFile {
  const { texts, offset, textOutside } = unwrap(textLines(file));
  const matter = readFrontMatter(texts, offset);
  const lines = toLines(texts.slice(matter.length), offset + matter.length + 1);
  const own = matter.own ? readOwnDocument(lines) : undefined;
  const hasTodos = !own && matter.todos.length > 0;
  const document = own ?? readDocument(lines, { findSteps: !hasTodos });

  refuseTooMany(matter.todos.map((todo) => todo.line));
  const drafts = [...matter.todos, ...document.spans.map((span) => draftOf(span, own !== undefined))];
  const steps = stepsOf(drafts);
  if (steps.length === 0) {
    const heading = lines.find((line) => !line.literal && /^#+\s+steps\s*$/i.test(line.text));
    const advice =
      'Write them as a numbered list ("1. Add a limiter"), under a "## Steps" heading if there are other lists.';
    throw new PlanError(`The plan has no steps. ${advice}`, heading?.number ?? 1);
  }
  const plan: Plan = {
    title: document.title || oneLine(matter.title ?? ""),
    task: document.task,
    notes: joinParagraphs([matter.others, textOutside.join("\n"), document.notes]),
    limits: matter.limits,
    steps,
    revision: 1,
    status: planStatus(steps, false, false),
  };
  const hashes = Object.entries(matter.hashes).map(([path, hash]) => [fromMarks(path), hash]);
  const places = steps.flatMap(({ id }, index) => {
    const place = drafts[index]?.place;
    return place ? [[fromMarks(id), place] as const] : [];
  });
  return {
    plan: withoutMarks(plan),
    hashes: Object.fromEntries(hashes),
    format: own ? "Waymark" : hasTodos ? "Cursor" : "Markdown",
    warnings: [],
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
