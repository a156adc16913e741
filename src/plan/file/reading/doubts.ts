import type { StepStatus } from "../../plan.ts";
import { outside } from "./document.ts";
import { chooseSteps } from "./general/choose.ts";
import type { Page } from "./markdown/block.ts";
import { boxLines } from "./markdown/boxes.ts";
import { LAST_MARKDOWN_LEVEL, outline } from "./markdown/outline.ts";
import type { Span } from "./markdown/spans.ts";
import { workBoxes } from "./steps/finished.ts";

const MAX_RANGES = 12;
/** With fewer sections than this, the one list is plainly what the file is for. */
const SECTIONS_OF_A_DOCUMENT = 3;

/** A warning about these lines, or none if there are none. Close lines are given as a range. */
export function doubt(what: string, lines: number[], consequence: string): string[] {
  const ranges: [first: number, last: number][] = [];
  for (const line of lines) {
    const range = ranges.at(-1);
    if (range && line === range[1] + 1) range[1] = line;
    else ranges.push([line, line]);
  }
  const shown = ranges.slice(0, MAX_RANGES).map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`));
  const more = ranges.length > MAX_RANGES ? `, and more up to ${lines.at(-1)}` : "";
  return lines.length === 0
    ? []
    : [`${what} (line${lines.length > 1 ? "s" : ""} ${shown.join(", ")}${more}). ${consequence}`];
}

/** Boxes that no step holds, and steps whose own box disagrees with their sub-tasks'. */
export function boxDoubts({ lines }: Page, spans: Span[]): string[] {
  const strays = boxLines(outside(lines, spans)).map(({ line }) => line.number);
  const disagreeing = (own: StepStatus, isDone: boolean): number[] =>
    spans.flatMap(({ start, body }) => {
      const boxes = start.marker?.status === own ? workBoxes(body) : [];
      return boxes.length > 0 && boxes.every(({ status }) => status === "completed") === isDone
        ? start.line.number
        : [];
    });
  return [
    ...doubt("Some boxes are outside the steps", strays, "They are kept as notes, and are not carried out."),
    ...doubt(
      "A ticked step has sub-tasks that are not ticked",
      disagreeing("completed", false),
      "It counts as finished: untick it to have it carried out.",
    ),
    ...doubt(
      "An unticked step has all its required sub-tasks ticked",
      disagreeing("pending", true),
      "It will be carried out: tick it if it is finished.",
    ),
  ];
}

/** A list that the general reader took for want of a better, and others that it could have taken. Boxes have their own warning. */
export function listDoubts({ lines, blocks, title }: Page, spans: Span[]): string[] {
  const unread = new Set(outside(lines, spans));
  const { rivals, weak, starts: chosen } = chooseSteps(outline(blocks), title);
  const starts = rivals
    .filter(({ line, marker }) => unread.has(line) && !marker?.status)
    .map(({ line }) => line.number);
  const consequence = `It is kept as notes: the steps were taken from line ${spans[0]?.start.line.number} on.`;
  const first = spans[0]?.start.line;
  const sections = blocks.filter(
    ({ heading }) => heading && heading !== title?.heading && heading.level <= LAST_MARKDOWN_LEVEL,
  );
  const isGuess = weak && first && first === chosen[0]?.line && sections.length >= SECTIONS_OF_A_DOCUMENT;
  return [
    ...doubt(
      "Nothing says that this list is the steps",
      isGuess ? [first.number] : [],
      "If the file only describes the work, make a plan of it with waymark plan --from.",
    ),
    ...doubt(
      "Another list could be the steps",
      [...new Set(starts)].sort((a, b) => a - b),
      consequence,
    ),
  ];
}
