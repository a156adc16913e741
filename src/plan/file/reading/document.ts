import { tidyBlock, unescapeLine } from "../syntax.ts";
import { chooseSteps } from "./general/choose.ts";
import type { Block, Page } from "./markdown/block.ts";
import { findWrapper, hideComments, type Line, toLines, withoutPasteMarks } from "./markdown/lines.ts";
import { withoutEmphasis } from "./markdown/markers.ts";
import { LAST_MARKDOWN_LEVEL, outline, readBlocks } from "./markdown/outline.ts";
import { type Span, spansOf, underHeadings } from "./markdown/spans.ts";
import { namesOtherWork } from "./markdown/words.ts";
import { refuseTooMany } from "./steps/read-steps.ts";

/** A text divided into a plan's parts. Every line of it is in one of them. */
export interface Document {
  title: string;
  task: string;
  notes: string;
  spans: Span[];
}

const OWN_HEADING = /^\s*##\s+(task|notes|steps)\s*$/i;

/** Takes a plan out of the fence that wraps it, unless there are steps outside. `offset` counts the lines before it. */
export function unwrap(texts: string[]): { texts: string[]; offset: number; textOutside: string[] } {
  const asWritten = { texts, offset: 0, textOutside: [] };
  const fence = findWrapper(texts);
  if (!fence) return asWritten;
  const inside = texts.slice(fence.open + 1, fence.close);
  const textOutside = [...texts.slice(0, fence.open), "", ...texts.slice(fence.close + 1)];
  const holdsPlan = inside[0] === "---" || startsIn(inside).length > 0;
  if (!holdsPlan || startsIn(textOutside).some(({ marker }) => marker?.style !== "bullet")) return asWritten;
  return { texts: inside, offset: fence.open + 1, textOutside };
}

/** Waymark's own layout, where nothing above `## Steps` is read as a step. `undefined` without that heading. */
export function readOwnDocument(lines: Line[]): Document | undefined {
  const stepsAt = lines.findIndex((line) => ownHeading(line) === "steps");
  if (stepsAt < 0) return undefined;
  const top = lines.slice(0, lines.findIndex(ownHeading));
  const title = top.find((line) => !line.literal && /^\s*#\s/.test(line.text));
  const below = hideComments(lines.slice(stepsAt));
  const spans = anySteps({ lines: below, blocks: readBlocks(below) });
  const prose = [...lines.slice(0, stepsAt).filter((line) => line !== title), ...outside(below, spans)];
  return { title: title?.text.trim().slice(1).trim() ?? "", ...divideProse(prose, new Set()), spans };
}

/** Reads a text in any layout as far as its headings and lists. */
export function readPage(written: Line[]): Page {
  const lines = hideComments(withoutPasteMarks(written));
  const blocks = readBlocks(lines);
  return { lines, blocks, title: findTitle(blocks) };
}

/** The general reader, for a plan in no known format. */
export function anySteps({ lines, blocks, title }: Page): Span[] {
  const { starts } = chooseSteps(outline(blocks), title);
  refuseTooMany(starts.map(({ line }) => line.number));
  return spansOf(lines, blocks, starts);
}

/** The page with these steps. All its other text is the task or the notes. */
export function divide({ lines, blocks, title }: Page, steps: Span[]): Document {
  refuseTooMany(steps.map(({ start }) => start.line.number));
  const spans = underHeadings(steps, blocks, (heading) => heading.role === "phase" && heading !== title?.heading);
  const prose = outside(lines, spans).filter((line) => line !== title?.line && line !== title?.heading?.underline);
  const chapters = blocks.filter(({ heading }) => heading && heading.level <= 2).map(({ line }) => line.number);
  const parts = divideProse(numberPhases(prose, blocks, spans), new Set(chapters));
  return { title: withoutEmphasis(title?.heading?.text ?? ""), ...parts, spans };
}

export function joinParagraphs(texts: string[]): string {
  return texts.map(tidyBlock).filter(Boolean).join("\n\n");
}

function startsIn(texts: string[]): Block[] {
  const blocks = readBlocks(toLines(texts, 1));
  return chooseSteps(outline(blocks), findTitle(blocks)).starts;
}

/** The first heading, if it stands above the others and is not just the name of a part. */
function findTitle(blocks: Block[]): Block | undefined {
  const [first, ...others] = blocks.filter(({ heading }) => heading && heading.level <= LAST_MARKDOWN_LEVEL);
  if (!first?.heading) return undefined;
  const { level, role, text } = first.heading;
  const above = others.every(({ heading }) => heading && heading.level > level);
  const isPhrase = text.includes(" ");
  switch (role) {
    case "phase":
    case "step":
      return level === 1 && above && others.length > 0 ? first : undefined;
    case "other":
      return above || (level === 1 && isPhrase) ? first : undefined;
    case "plan":
      return (level === 1 && (above || isPhrase)) || (above && isPhrase) || text.includes(":") ? first : undefined;
    case "steps":
    case "later":
    case "background":
    case "aside":
      return level === 1 && above && (isPhrase || namesOtherWork(text)) ? first : undefined;
  }
}

/** The lines that no step holds. */
export function outside(lines: Line[], spans: Span[]): Line[] {
  const held = spans.flatMap(({ start, body }) => [start.line, start.heading?.underline, ...body]);
  const numbers = new Set(held.map((line) => line?.number));
  return lines.filter((line) => !numbers.has(line.number));
}

/** Adds its steps' numbers to each phase's heading, since the heading moves to the notes, away from them. */
function numberPhases(prose: Line[], blocks: Block[], spans: Span[]): Line[] {
  const numbers = new Map(spans.map(({ start }, index) => [start.line, index + 1]));
  const ranges = new Map<Line, { first: number; last: number }>();
  let phase: Line | undefined;
  for (const { line, heading } of blocks) {
    if (heading?.role === "phase") phase = line;
    const number = numbers.get(line);
    if (phase && number) ranges.set(phase, { first: ranges.get(phase)?.first ?? number, last: number });
  }
  return prose.map((line) => {
    const range = ranges.get(line);
    if (!range) return line;
    const steps = range.first === range.last ? `step ${range.first}` : `steps ${range.first}–${range.last}`;
    return { ...line, text: `${line.text.trimEnd()} (${steps})` };
  });
}

/** What stands under `## Task` is the task, up to the next part or one of `chapters`. The rest is notes. */
function divideProse(prose: Line[], chapters: Set<number>): { task: string; notes: string } {
  const runs: { part: "task" | "notes"; texts: string[] }[] = [];
  let previous: Line | undefined;
  for (const line of prose) {
    const heading = ownHeading(line);
    const endsTask = runs.at(-1)?.part === "task" && chapters.has(line.number);
    if (heading || endsTask || previous?.number !== line.number - 1) {
      runs.push({ part: heading === "task" ? "task" : "notes", texts: [] });
    }
    if (!heading) runs.at(-1)?.texts.push(line.literal ? line.text : unescapeLine(line.text, "section"));
    previous = line;
  }
  const textOf = (part: string): string =>
    joinParagraphs(runs.map((run) => (run.part === part ? run.texts.join("\n") : "")));
  return { task: textOf("task"), notes: textOf("notes") };
}

function ownHeading(line: Line): string | undefined {
  return line.literal ? undefined : OWN_HEADING.exec(line.text)?.[1]?.toLowerCase();
}
