import { newStepId, tidyStep, whyNotAfter } from "../../../edits.ts";
import { MAX_STEPS, PlanError, type Step, type StepStatus } from "../../../plan.ts";
import type { StatusPlace } from "../../plan-file.ts";
import { matchField } from "../../syntax.ts";
import type { Block, Heading } from "../markdown/block.ts";
import type { Line } from "../markdown/lines.ts";
import { plainTitle, readMarker, withoutEmphasis } from "../markdown/markers.ts";
import type { Span } from "../markdown/spans.ts";
import { STEP_WORD } from "../markdown/words.ts";
import { type Fields, readFields } from "./fields.ts";
import { isMarkedFinished, workBoxes } from "./finished.ts";

const STRUCK_OUT = /^~~[^~]+~~$/;

/** A step as its author wrote it. */
export interface Draft extends Fields {
  line: number;
  title: string;
  status: StepStatus;
  /** The author's number for it, by which other steps may name it. */
  count?: string;
  /** Its title with the labels and marks that `title` leaves out. */
  written?: string;
  group?: Heading;
  place?: StatusPlace;
}

/** Reads one step from its lines. In Waymark's own files (`own`), the title is not cleaned up. */
export function draftOf({ start, body, phase, group }: Span, own: boolean): Draft {
  const { line, marker, heading } = start;
  let title = withoutEmphasis(heading?.text ?? "");
  if (marker)
    title = own && marker.style === "number" ? marker.title : plainTitle(marker, (word) => STEP_WORD.test(word));
  // `### Step 1` can have its words on the line below.
  const firstBelow = title ? undefined : body.find((below) => !below.blank);
  const isTitle = firstBelow && !firstBelow.literal && !matchField(firstBelow.text) && !readMarker(firstBelow.text);
  if (isTitle) title = withoutEmphasis(firstBelow.text.trim());
  if (!title && marker?.word && firstBelow) title = withoutEmphasis(heading?.text ?? line.text.trim());
  if (!title) throw new PlanError("This step has no title. Say what is to be done, or delete the line.", line.number);
  const status = marker?.status ?? unboxedStatus(title, own ? undefined : (heading?.text ?? marker?.title), body);
  const rest = withoutClosingRule(isTitle ? body.filter((below) => below !== firstBelow) : body, line);
  return {
    ...(!own && { phase, group, optional: marker?.optional }),
    ...readFields(rest, { title, finished: status !== "pending", own }),
    line: line.number,
    title,
    written: heading?.text ?? marker?.title,
    status,
    count: marker?.count,
    place: placeOf(start, body),
  };
}

function unboxedStatus(title: string, written: string | undefined, body: Line[]): StepStatus {
  if (written && isMarkedFinished(written, body)) return "completed";
  return STRUCK_OUT.test(title) ? "skipped" : "pending";
}

function placeOf({ line, marker }: Block, body: Line[]): StatusPlace | undefined {
  const subtaskBoxes = workBoxes(body).map((box) => box.line.number);
  if (marker?.status) return { box: line.number, subtaskBoxes, values: [] };
  return subtaskBoxes.length > 0 ? { subtaskBoxes, values: [] } : undefined;
}

export function refuseTooMany(lineOfEach: number[]): void {
  const line = lineOfEach[MAX_STEPS];
  if (line !== undefined)
    throw new PlanError(`A plan can have at most ${MAX_STEPS} steps. Split it into several.`, line);
}

/** Assigns the missing ids, and resolves each `after`. `idOf` gives the id for a name that the author uses. */
export function stepsOf(drafts: Draft[]): { steps: Step[]; idOf(name: string): string } {
  const taken = writtenIds(drafts);
  const pairs = drafts.map((draft, index) => {
    const { title, status, details, files, check, once, phase, optional, done } = draft;
    const id = draft.id?.value ?? (taken.has(`s${index + 1}`) ? newStepId(taken) : `s${index + 1}`);
    taken.add(id);
    return {
      draft,
      step: tidyStep({ id, title, status, details, files, check, once, phase, optional, ...(done && { done }) }),
    };
  });
  const steps = pairs.map(({ step }) => step);
  const byCount = new Map<string | undefined, string | undefined>();
  for (const [index, { draft, step }] of pairs.entries()) {
    const count = draft.count ?? String(index + 1);
    // A number that is used twice, as when each phase restarts at 1, identifies no step.
    byCount.set(count, byCount.has(count) ? undefined : step.id);
  }
  const idOf = (name: string): string =>
    taken.has(name) ? name : (byCount.get(/^(?:\p{L}+\s|#)?(\d[\d.]*)$/u.exec(name)?.[1]) ?? name);

  const earlier = new Set<string>();
  for (const { draft, step } of pairs) {
    const after = draft.after?.names.map(idOf);
    const missing = after?.find((id) => !earlier.has(id));
    if (after && missing === undefined) step.after = [...new Set(after)];
    if (missing !== undefined && draft.after?.binding)
      throw new PlanError(whyNotAfter(steps, step, missing), draft.after.line);
    earlier.add(step.id);
  }
  return { steps, idOf };
}

function writtenIds(drafts: Draft[]): Set<string> {
  const lines = new Map<string, number>();
  for (const { id } of drafts) {
    if (!id) continue;
    const first = lines.get(id.value);
    if (first !== undefined) {
      throw new PlanError(`The id "${id.value}" is already used on line ${first}. Give each step its own.`, id.line);
    }
    lines.set(id.value, id.line);
  }
  return new Set(lines.keys());
}

/** Drops a trailing `---`, which only separates two steps. */
function withoutClosingRule(body: Line[], start: Line): Line[] {
  const last = body.findLast((line) => !line.blank);
  const isRule = last && last.indent <= start.indent && /^(?:-{3,}|\*{3,}|_{3,})$/.test(last.text.trim());
  return isRule ? body.filter((line) => line !== last) : body;
}
