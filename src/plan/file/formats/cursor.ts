import { isMap, isSeq, type YAMLSeq } from "yaml";
import { PlanError, type StepStatus } from "../../plan.ts";
import { rangeOf, type Source, textOf } from "../reading/front-matter/front-matter.ts";
import { boxesOfSection } from "../reading/markdown/boxes.ts";
import type { Draft } from "../reading/steps/read-steps.ts";
import type { Format } from "./format.ts";

const STATUSES = new Map<string | undefined, StepStatus>([
  ["completed", "completed"],
  ["done", "completed"],
  ["cancelled", "skipped"],
]);

/** Earlier versions of Cursor start a plan with a comment of ids, and end it with the boxes of `### To-dos`. */
export const cursor: Format = {
  name: "Cursor",
  place: /\.plan\.md$/,
  hasMarks: ({ lines }) => /^<!-- [\da-f-]{36}\b/.test(lines[0]?.text ?? ""),
  spans: (page) => boxesOfSection(page, /^to-?dos$/i),
  dash: "unknown",
};

/** `*.plan.md`: the steps are the `todos` of the front matter, and the text below describes them. */
export function cursorDrafts(todos: YAMLSeq, source: Source): Draft[] {
  const ids = new Set<string | undefined>();
  return todos.items.map((todo) => {
    const line = source.lineOf(todo);
    const pairs = isMap(todo) ? todo.items : [];
    const field = (key: string): unknown => pairs.find((pair) => textOf(pair.key) === key)?.value;
    const title = textOf(todo) ?? (textOf(field("content")) || textOf(field("title")));
    if (!title) throw new PlanError('This entry of "todos" has no "content".', line);
    const id = ids.has(textOf(field("id"))) ? undefined : textOf(field("id"));
    ids.add(id);
    const others = pairs.filter((pair) => !["id", "content", "status"].includes(textOf(pair.key) ?? ""));
    const value = source.statusValue(field("status"));
    const needs = field("dependencies");
    const names = isSeq(needs) ? needs.items.flatMap((name) => textOf(name) || []) : [];
    return {
      line,
      title,
      status: STATUSES.get(value?.text) ?? "pending",
      details: others.map((pair) => source.text.slice(...rangeOf(pair)).trimEnd()).join("\n"),
      ...(id && { id: { value: id, line } }),
      ...(names.length > 0 && { after: { names, line, binding: false } }),
      ...(value && { place: { subtaskBoxes: [], values: [value] } }),
    };
  });
}
