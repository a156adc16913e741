import type { Block, Page } from "../reading/markdown/block.ts";
import { boxLines } from "../reading/markdown/boxes.ts";
import { type Line, toLines } from "../reading/markdown/lines.ts";
import { type Span, spansOf } from "../reading/markdown/spans.ts";
import type { Format } from "./format.ts";

const TASK =
  /^(#{1,4})\s+(?:\[.\] )?[^\p{L}\p{N}]{0,8}(?:Task|Tarefa|Tarea|Tâche|Aufgabe|Задача|任务|タスク)\s?([A-Z]{0,2}[-.]?\d+(?:[.-]\d+)*[a-zA-Z]?|[A-Z]\b)\**\s?[:：.—–-]?\s*(.*)$/u;
const STEP = /^(?:- \[.\] )?\*\*Step (\d+)/;

/** `### Task 1: Name` is a step. Its `**Step 1: …**` lines take minutes each, and stay inside it. */
export const superpowers: Format = {
  name: "superpowers",
  place: /(?:^|\/)superpowers\/plans\//,
  hasMarks: ({ lines }) =>
    lines.some(({ literal, text }) => !literal && (/SUB-SKILL:.*superpowers/.test(text) || STEP.test(text))),
  spans: tasksOf,
  dash: "unknown",
};

function tasksOf(page: Page): Span[] {
  const tasks = taskHeadings(page.lines);
  if (tasks.length === 0) return [];
  const starts = [...tasks, ...phasesWithoutTasks(page, tasks)].sort((a, b) => a.line.number - b.line.number);
  const offset = page.lines[0]?.number ?? 0;
  return starts.map((start, index) => {
    const end = starts[index + 1]?.line.number ?? Infinity;
    // Each task is read afresh, so that a fence which one leaves open does not hide the boxes of the next.
    const texts = page.lines.slice(start.line.number + 1 - offset, end - offset).map(({ text }) => text);
    return { start, body: untilNextSection(toLines(texts, start.line.number + 1), start.heading?.level ?? 0) };
  });
}

/**
 * These plans quote whole Markdown files, fences within fences, which turns the text after them inside out. So a
 * heading that seems to be fenced still counts if it has the next number, and no other task has that number.
 */
function taskHeadings(lines: Line[]): Block[] {
  const found = lines.flatMap((line) => {
    const [, hashes, count = "", title = ""] = TASK.exec(line.text) ?? [];
    return hashes ? [{ line, level: hashes.length, count, title }] : [];
  });
  const visible = found.filter(({ line }) => !line.literal);
  const counts = new Set(visible.map(({ count }) => count));
  const tasks: typeof found = [];
  for (const task of found) {
    const last = tasks.at(-1);
    const isNext = task.level === last?.level && Number(task.count) === Number(last.count) + 1;
    const isSubtask = last && task.level > last.level && task.count.startsWith(last.count);
    if (task.line.literal ? isNext && !counts.has(task.count) : !isSubtask) tasks.push(task);
  }
  return tasks.map(({ line, level, count, title }) => ({
    line,
    marker: { style: "label", word: "task", count, title, status: boxLines([line])[0]?.status },
    heading: { level, role: "step", text: line.text.slice(level).trim() },
  }));
}

/** A phase that has boxes and no tasks is a task itself. */
function phasesWithoutTasks({ lines, blocks }: Page, tasks: Block[]): Block[] {
  const level = tasks[0]?.heading?.level ?? 0;
  const taskLines = new Set(tasks.map(({ line }) => line));
  const phases = blocks.filter(({ heading }) => heading?.role === "phase" && heading.level < level);
  return spansOf(lines, blocks, phases)
    .filter(({ body }) => boxLines(body).length > 0 && !body.some((line) => taskLines.has(line)))
    .map(({ start }) => start);
}

/** A heading above one of the task's later steps is quoted text, and does not end the task. */
function untilNextSection(body: Line[], level: number): Line[] {
  const lastStep = body.findLastIndex(({ text }) => Number(STEP.exec(text)?.[1]) > 1);
  const end = body.findIndex(
    ({ literal, text }, index) => index > lastStep && !literal && (/^#+(?=\s)/.exec(text)?.[0].length ?? 7) <= level,
  );
  return end < 0 ? body : body.slice(0, end);
}
