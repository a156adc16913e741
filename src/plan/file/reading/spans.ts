import { matchField } from "../syntax.ts";
import type { Line } from "./lines.ts";
import { type Block, LAST_MARKDOWN_LEVEL } from "./outline.ts";

/** A step as it stands in the file. */
export interface Span {
  start: Block;
  body: Line[];
  /** The title of the phase that it stands in. */
  phase?: string;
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

function endsStep(start: Block, block: Block | undefined): boolean {
  if (!block?.heading) return false;
  const { level, role } = block.heading;
  return role === "phase" || level <= Math.min(start.heading?.level ?? Infinity, LAST_MARKDOWN_LEVEL);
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
