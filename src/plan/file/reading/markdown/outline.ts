import { matchField } from "../../syntax.ts";
import type { Block, Heading } from "./block.ts";
import type { Line } from "./lines.ts";
import { type Marker, readMarker } from "./markers.ts";
import { settleRoles } from "./roles.ts";
import { ASIDE_WORD, PHASE_WORD, topicOf } from "./words.ts";

export type Item = Block & { marker: Marker };

export interface Section {
  /** Absent for the document itself. */
  head?: Block & { heading: Heading };
  items: Item[];
  parts: Section[];
}

export const LAST_MARKDOWN_LEVEL = 6;
const PHASE_LEVEL = 7;
const LEAD_IN_LEVEL = 8;

/** The headings, list items and paragraph lines of the top level, in order. */
export function readBlocks(lines: Line[]): Block[] {
  const blocks: Block[] = [];
  let nestedFrom = Infinity;
  for (const [index, line] of lines.entries()) {
    if (line.blank || line.literal || line.indent >= nestedFrom || line === blocks.at(-1)?.heading?.underline) continue;
    const block = readBlock(line, lines[index - 1], lines[index + 1]);
    blocks.push(block);
    const opensItem = block.marker && !block.heading && block.marker.style !== "label";
    if (opensItem) nestedFrom = line.indent + 2;
    else if (block.heading || lines[index - 1]?.blank || block.marker) nestedFrom = Infinity;
  }
  return settleRoles(blocks);
}

/** The blocks as a tree of sections. */
export function outline(blocks: Block[]): Section {
  const root: Section = { items: [], parts: [] };
  const open = [root];
  const current = (): Section => open.at(-1) ?? root;
  for (const block of blocks) {
    const { heading, marker } = block;
    if (heading) {
      while (levelOf(current()) >= heading.level) open.pop();
      const section = { head: { ...block, heading }, items: [], parts: [] };
      current().parts.push(section);
      open.push(section);
    } else if (marker) {
      if (levelOf(current()) === LEAD_IN_LEVEL && marker.style === "label") open.pop();
      const owner = interruptedList(open, marker) ?? current();
      if (owner !== current()) open.pop();
      owner.items.push({ ...block, marker });
    } else if (levelOf(current()) === LEAD_IN_LEVEL && current().items.length > 0) {
      open.pop();
    }
  }
  return root;
}

function levelOf(section: Section): number {
  return section.head?.heading.level ?? 0;
}

/** The section whose list `marker` continues after a line such as `Note:`. That line is then not a heading. */
function interruptedList(open: Section[], marker: Marker): Section | undefined {
  const parent = open.findLast((section) => levelOf(section) < LEAD_IN_LEVEL);
  if (!parent || !(Number(marker.count) > 1)) return undefined;
  const leadIns = parent.parts.slice(-5).filter((part) => levelOf(part) === LEAD_IN_LEVEL);
  return [parent, ...leadIns].findLast((section) => {
    const last = section.items.slice(-100).findLast((item) => item.marker.style === marker.style);
    return Number(last?.marker.count) === Number(marker.count) - 1;
  });
}

function readBlock(line: Line, previous: Line | undefined, next: Line | undefined): Block {
  const text = line.text.trim();
  const hashes = /^#{1,6}(?:\s+|(?=[\p{Lu}\p{Lo}]))/u.exec(text)?.[0];
  if (hashes) return headingBlock(line, hashes.trim().length, text.slice(hashes.length).replace(/\s#{1,6}$/, ""));
  const marker = readMarker(text);
  const underlined = next && !next.literal && /^(?:={3,}|-{3,})$/.test(next.text.trim());
  if (underlined && (previous?.blank ?? true) && (!marker || marker.style === "label") && text.length < 100) {
    return headingBlock(line, next.text.includes("=") ? 1 : 2, text, next);
  }
  if (marker?.style === "label" && PHASE_WORD.test(marker.word ?? "")) return headingBlock(line, PHASE_LEVEL, text);
  if (marker) return { line, marker };
  const alone = (previous?.blank ?? true) && /^[\p{L} ]{1,30}$/u.test(text) && topicOf(text) !== "other";
  const leadsIn = alone || /[:：][*_]{0,2}$|^\*\*[^*]+\*\*$/.test(text);
  return leadsIn && !matchField(text)?.value ? headingBlock(line, LEAD_IN_LEVEL, text) : { line };
}

function headingBlock(line: Line, level: number, text: string, underline?: Line): Block {
  const found = level === LEAD_IN_LEVEL ? undefined : readMarker(text, true);
  const marker = found?.style === "bullet" ? undefined : found;
  const role = marker ? roleOf(marker) : topicOf(text);
  return { line, marker, heading: { level, text: text.trim(), role, underline } };
}

function roleOf({ word = "" }: Marker): Heading["role"] {
  if (PHASE_WORD.test(word)) return "phase";
  return ASIDE_WORD.test(word) ? "aside" : "step";
}
