import type { StepStatus } from "../../../plan.ts";
import type { Page } from "./block.ts";
import type { Line } from "./lines.ts";
import { readMarker } from "./markers.ts";
import { type Span, spansOf } from "./spans.ts";

/** Every list item with a box that is not inside another, with the text that Markdown puts in that item. */
export function boxSpans(lines: Line[]): Span[] {
  const spans: Span[] = [];
  let open: Span | undefined;
  for (const [index, line] of lines.entries()) {
    const marker = line.literal || line.blank ? undefined : readMarker(line.text);
    if (open && continues(open, line, lines[index - 1], marker !== undefined)) {
      open.body.push(line);
      continue;
    }
    open = marker?.status ? { start: { line, marker }, body: [] } : undefined;
    if (open) spans.push(open);
  }
  return spans;
}

function continues({ start }: Span, line: Line, above: Line | undefined, isItem: boolean): boolean {
  if (line.blank || line.indent >= start.line.indent + 2) return true;
  if (line.literal) return above?.literal === true || !line.text.startsWith("<!--");
  return !isItem && above?.blank === false && !/^\s*(?:#|-{3}|\*\*.*\*\*:?\s*$)/.test(line.text);
}

/** The lines that hold a box, as an item or in a heading. */
export function boxLines(lines: Line[]): { line: Line; status: StepStatus; optional: boolean }[] {
  return lines.flatMap((line) => {
    const marker = line.literal ? undefined : readMarker(line.text.replace(/^#+/, ""));
    return marker?.status ? [{ line, status: marker.status, optional: marker.optional === true }] : [];
  });
}

/** The boxes of the first section that has this name. */
export function boxesOfSection({ lines, blocks }: Page, name: RegExp): Span[] {
  const start = blocks.find(({ heading }) => name.test(heading?.text ?? ""));
  return start ? boxSpans(spansOf(lines, blocks, [start])[0]?.body ?? []) : [];
}
