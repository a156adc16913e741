import { chooseSteps } from "../reading/general/choose.ts";
import { isWork } from "../reading/general/lists.ts";
import type { Block, Page } from "../reading/markdown/block.ts";
import type { Line } from "../reading/markdown/lines.ts";
import { outline, type Section } from "../reading/markdown/outline.ts";
import { type Span, spansOf } from "../reading/markdown/spans.ts";
import { ORDERS_CHANGE } from "../reading/markdown/words.ts";
import type { Format } from "./format.ts";

const FILES_TO_CHANGE = /^files? to (?:modify|change|create)/i;

/** Plan mode asks only for a context, an approach, the files and a verification, so most of the layout is free. */
export const claudeCode: Format = {
  name: "Claude Code",
  place: /(?:^|\/)\.claude\/plans\//,
  hasMarks: ({ blocks }) => [/^context$/i, /^verification$/i].every((name) => blocks.some(isSection(name))),
  spans: stepsOf,
  dash: "skipped",
};

function isSection(name: RegExp): (block: Block) => boolean {
  return ({ heading }) => heading?.level === 2 && name.test(heading.text);
}

/** Where the plan numbers no steps, or only some, it often has a subheading for each file or each change. */
function stepsOf({ lines, blocks, title }: Page): Span[] {
  const root = outline(blocks);
  const { starts, sure } = chooseSteps(root, title);
  const taken = new Set((sure ? starts : []).map(({ line }) => line));
  const changes = root.parts.flatMap((part) => changeHeadings(part, taken, title));
  const isPartlyNumbered = starts.every(({ heading, marker }) => heading && !marker?.word);
  const choices = sure ? [isPartlyNumbered ? [...starts, ...changes] : []] : [fileHeadings(root), changes];
  const chosen = choices.find((headings) => headings.length > 1) ?? starts;
  return spansOf(
    lines,
    blocks,
    chosen.toSorted((a, b) => a.line.number - b.line.number),
  );
}

/** The headings that order a change, apart from those in or over the `taken` steps. */
function changeHeadings(section: Section, taken: Set<Line>, title: Block | undefined): Block[] {
  const { head, parts } = section;
  const isTitle = head?.line === title?.line;
  if (!head?.line.text.startsWith("#") || taken.has(head.line) || !(isTitle || isWork(section))) return [];
  const isChange = !isTitle && ORDERS_CHANGE.test(head.heading.text) && !holds(section, taken);
  return isChange ? [head] : parts.flatMap((part) => changeHeadings(part, taken, title));
}

function holds({ parts }: Section, taken: Set<Line>): boolean {
  return parts.some((part) => (part.head && taken.has(part.head.line)) || holds(part, taken));
}

function fileHeadings({ head, parts }: Section): Block[] {
  if (!FILES_TO_CHANGE.test(head?.heading.text ?? "")) return parts.flatMap(fileHeadings);
  return parts.flatMap((part) => (part.head?.line.text.startsWith("#") ? [part.head] : []));
}
