import type { Page } from "../reading/markdown/block.ts";
import { boxSpans } from "../reading/markdown/boxes.ts";
import { type Span, spansOf } from "../reading/markdown/spans.ts";
import type { Format } from "./format.ts";

/** `T001`, `T012a`, `**T001**`, `[T001]`, `T-001`, `T001.1`, or the template's `TXXX`, after any tags, emoji or `DONE:`. */
const TASK_ID =
  /^(?:\[[^\]]{1,12}\]\s|[^\p{L}\p{N}]){0,8}?(?:Task |[A-Z]{4,10}: )?(T(?:-?\d{2,4}|XXX)(?:[.-]?[A-Za-z\d]{1,3}\b){0,2})(?![\p{L}\p{N}])/u;

/** `tasks.md`: `- [ ] T001 [P] [US1] Description`, under `## Phase` headings. Other boxes are checklists. */
export const specKit: Format = {
  name: "Spec Kit",
  place: /(?:^|\/)specs\/\d{3}[^/]*\/tasks\.md$/,
  hasMarks: (page) => tasksOf(page).length > 1,
  spans: tasksOf,
  dash: "unknown",
  idOf: ({ written }) => TASK_ID.exec(written ?? "")?.[1],
};

function tasksOf({ lines, blocks }: Page): Span[] {
  const boxes = boxSpans(lines).filter(({ start }) => TASK_ID.test(start.marker?.title ?? ""));
  // Models often write each task as a heading. One such as "T001-T005" names a group.
  const headings = blocks.filter(({ heading, line }) => {
    const text = heading?.text ?? "";
    return line.text.startsWith("#") && TASK_ID.test(text) && !/T\d+\s?[-–~]\s?T?\d{3}/.test(text);
  });
  return headings.length > boxes.length ? spansOf(lines, blocks, headings) : boxes;
}
