import { matchField } from "../../syntax.ts";
import type { Block, Heading } from "./block.ts";
import type { Line } from "./lines.ts";
import { withoutEmphasis } from "./markers.ts";
import { LAST_MARKDOWN_LEVEL } from "./outline.ts";

/** A step as it stands in the file. */
export interface Span {
  start: Block;
  body: Line[];
  /** The title of the phase that it stands in. */
  phase?: string;
  /** The nearest heading or bold label over it. */
  group?: Heading;
}

/** Gives each step the lines that belong to it. `lines` have consecutive numbers. */
export function spansOf(lines: Line[], blocks: Block[], starts: Block[]): Span[] {
  const offset = lines[0]?.number ?? 0;
  const blockAt = new Map(blocks.map((block) => [block.line, block]));
  // Whether this author writes a step's text as paragraphs below it, without indenting them.
  let paragraphs = false;
  return starts.map((start, index) => {
    const next = starts[index + 1];
    const first = (start.heading?.underline ?? start.line).number + 1;
    const reach = lines.slice(first - offset, next && next.line.number - offset);
    const headingAt = reach.findIndex((line) => endsStep(start, blockAt.get(line)));
    const section = headingAt < 0 ? reach : reach.slice(0, headingAt);
    const paragraphAt = section.findIndex((line, at) => startsParagraph(blockAt.get(line), section[at - 1]));
    if (start.heading || paragraphAt < 0) return { start, body: section };

    const listGoesOn = next !== undefined && headingAt < 0 && next.marker?.count !== "1";
    const leadsToNext = listGoesOn && section.slice(paragraphAt + 1).every((line) => line.blank);
    if (leadsToNext && section[paragraphAt] && blockAt.get(section[paragraphAt])?.heading) {
      return { start, body: section.slice(0, paragraphAt) };
    }
    if (listGoesOn) {
      paragraphs = true;
      return { start, body: section };
    }
    const end = paragraphs ? section.findIndex((line) => changesSubject(blockAt.get(line))) : paragraphAt;
    return { start, body: end < 0 ? section : section.slice(0, end) };
  });
}

/** Gives each step that has no phase the nearest heading over it that is one. */
export function underHeadings(spans: Span[], blocks: Block[], isPhase: (heading: Heading) => boolean): Span[] {
  let open: Heading[] = [];
  let next = 0;
  return spans.map((span) => {
    const { line, heading: own } = span.start;
    for (let block = blocks[next]; block && block.line.number < line.number; block = blocks[++next]) {
      const { heading } = block;
      if (heading) open = [...open.filter(({ level }) => level < heading.level), heading];
    }
    const over = open.findLast((heading) => heading.level < (own?.level ?? Infinity) && isPhase(heading));
    return { ...span, phase: span.phase || withoutEmphasis(over?.text ?? ""), group: open.at(-1) };
  });
}

function endsStep(start: Block, block: Block | undefined): boolean {
  if (!block?.heading) return false;
  const { level, role } = block.heading;
  const isInner = start.heading && start.heading.level < level;
  return (role === "phase" && !isInner) || level <= Math.min(start.heading?.level ?? Infinity, LAST_MARKDOWN_LEVEL);
}

/** Text at the list's own margin that does not go on from the line above. */
function startsParagraph(block: Block | undefined, above: Line | undefined): boolean {
  if (!block || block.marker || matchField(block.line.text)) return false;
  return above?.blank === true || changesSubject(block);
}

function changesSubject(block: Block | undefined): boolean {
  if (!block || matchField(block.line.text)) return false;
  return (
    (block.heading !== undefined && block.heading.role !== "other") ||
    /^(?:-{3,}|<\/\w+>)$/.test(block.line.text.trim())
  );
}
