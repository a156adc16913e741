import { outside, type Page } from "./document.ts";
import { chooseSteps } from "./general/choose.ts";
import { boxLines } from "./markdown/boxes.ts";
import { outline } from "./markdown/outline.ts";
import type { Span } from "./markdown/spans.ts";

const MAX_RANGES = 12;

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

/** Boxes that no step holds, and steps whose own box says more than their sub-tasks' do. */
export function boxDoubts({ lines }: Page, spans: Span[]): string[] {
  const strays = boxLines(outside(lines, spans)).map(({ line }) => line.number);
  const tickedEarly = spans
    .filter(({ start }) => start.marker?.status === "completed")
    .filter(({ body }) => boxLines(body).some(({ status, optional }) => status !== "completed" && !optional));
  return [
    ...doubt("Some boxes are outside the steps", strays, "They are kept as notes, and are not carried out."),
    ...doubt(
      "A ticked step has sub-tasks that are not ticked",
      tickedEarly.map(({ start }) => start.line.number),
      "It counts as finished: untick it to have it carried out.",
    ),
  ];
}

/** Other lists that the general reader could have taken for the steps. Boxes have their own warning. */
export function listDoubts({ lines, blocks, title }: Page, spans: Span[]): string[] {
  const unread = new Set(outside(lines, spans));
  const { rivals } = chooseSteps(outline(blocks), title);
  const starts = rivals
    .filter(({ line, marker }) => unread.has(line) && !marker?.status)
    .map(({ line }) => line.number);
  const consequence = `It is kept as notes: the steps were taken from line ${spans[0]?.start.line.number} on.`;
  return doubt(
    "Another list could be the steps",
    [...new Set(starts)].sort((a, b) => a - b),
    consequence,
  );
}
