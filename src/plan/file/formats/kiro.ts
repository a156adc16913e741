import type { Page } from "../reading/markdown/block.ts";
import { boxSpans } from "../reading/markdown/boxes.ts";
import type { Span } from "../reading/markdown/spans.ts";
import type { Format } from "./format.ts";

const REQUIREMENTS = /^\s*- [_*]{1,2}(?:Requirements?|Requisitos|需求|要件)[:：]\s?(?:\w+[ -])?\d/;

/** `tasks.md`: `- [ ] 1. Task`, its sub-tasks `- [ ] 1.1`, indented or not, and `_Requirements: 1.2_` below each. */
export const kiro: Format = {
  name: "Kiro",
  place: /(?:^|\/)\.kiro\/specs\/.*\/tasks[^/]*\.md$/,
  hasMarks: ({ lines }) =>
    lines.some(({ literal, text }) => !literal && (REQUIREMENTS.test(text) || /^\s*- \[.\]\\?\* \d/.test(text))),
  spans: tasksOf,
  dash: "unfinished",
};

function tasksOf({ lines, blocks }: Page): Span[] {
  const boxes = boxSpans(lines);
  const numbered = boxes.filter(({ start }) => /^\d/.test(start.marker?.count ?? ""));
  // Without numbers, boxes under `### Task 1` are that task's criteria, which the general reader knows.
  if (numbered.length === 0) return blocks.some(({ heading }) => heading?.role === "step") ? [] : boxes;
  const offset = lines[0]?.number ?? 0;
  const tasks: Span[] = [];
  for (const box of numbered) {
    const parent = tasks.at(-1);
    if (parent && box.start.marker?.count?.startsWith(`${parent.start.marker?.count}.`)) {
      const from = (parent.body.at(-1) ?? parent.start.line).number;
      const to = (box.body.at(-1) ?? box.start.line).number;
      for (const line of lines.slice(from + 1 - offset, to + 1 - offset)) parent.body.push(line);
    } else tasks.push(box);
  }
  return tasks;
}
