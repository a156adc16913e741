import { chooseSteps } from "../reading/choose.ts";
import type { Page } from "../reading/document.ts";
import { type Block, outline, type Section } from "../reading/outline.ts";
import { type Span, spansOf } from "../reading/spans.ts";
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

/** Where the plan names no steps, it often has a subheading for each file to change. */
function stepsOf({ lines, blocks, title }: Page): Span[] {
  const root = outline(blocks);
  const { starts, sure } = chooseSteps(root, title);
  const files = sure ? [] : fileHeadings(root);
  return spansOf(lines, blocks, files.length > 1 ? files : starts);
}

function fileHeadings({ head, parts }: Section): Block[] {
  if (!FILES_TO_CHANGE.test(head?.heading.text ?? "")) return parts.flatMap(fileHeadings);
  return parts.flatMap((part) => (part.head?.line.text.startsWith("#") ? [part.head] : []));
}
