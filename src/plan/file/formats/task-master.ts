import * as z from "zod";
import { messageOf } from "../../../text/errors.ts";
import { PlanError, type StepStatus } from "../../plan.ts";
import type { StatusValue } from "../plan-file.ts";
import { joinParagraphs } from "../reading/document.ts";
import { type Draft, refuseTooMany } from "../reading/steps/read-steps.ts";

const id = z.union([z.string(), z.number()]).transform(String);
const subtaskSchema = z.looseObject({
  id: id.nullish(),
  title: z.string().trim().min(1),
  status: z.string().nullish(),
  statusAt: z.object({ line: z.number(), column: z.number() }).optional(),
  dependencies: z.array(id).nullish(),
});
const taskSchema = subtaskSchema.extend({ id, subtasks: z.array(subtaskSchema).nullish() });
const tagSchema = z.object({ tasks: z.array(z.unknown()).min(1) });
type Subtask = z.infer<typeof subtaskSchema>;
type Task = z.infer<typeof taskSchema>;

const STATUSES = new Map<unknown, StepStatus>([
  ["done", "completed"],
  ["completed", "completed"],
  ["cancelled", "skipped"],
]);

/** The fields that a step has in another form, and those that only Task Master itself uses. */
const BOOKKEEPING =
  /^(?:id|title|status(?:At)?|dependencies|subtasks|parent(?:Task)?Id|(?:created|updated)At|complexity|recommendedSubtasks|expansionPrompt)$/;

export function looksLikeJson(texts: string[]): boolean {
  return /^\s*\{\s*"/.test(texts.slice(0, 20).join("\n"));
}

/** `tasks.json`: `{ "tasks": […] }`, or one such list for each tag, of which `master` is the default. */
export function readTaskMaster(texts: string[]): { drafts: Draft[]; title: string; warnings: string[] } {
  const json = parseWithPlaces(texts);
  const tags = Object.entries(Array.isArray(json.tasks) ? { master: json } : json).flatMap(([name, value]) => {
    const { data } = tagSchema.safeParse(value);
    return data ? [{ name, tasks: data.tasks }] : [];
  });
  const tag = tags.find(({ name }) => name === "master") ?? tags[0];
  if (!tag) throw new PlanError('The file is JSON, but has no list of "tasks" as Task Master writes one.');
  const { data: tasks, error } = z.array(taskSchema).safeParse(tag.tasks);
  if (!tasks) {
    const [issue] = error.issues;
    throw new PlanError(
      `The tasks cannot be read at ${z.core.toDotPath(["tasks", ...(issue?.path ?? [])])}: ${issue?.message}.`,
    );
  }
  refuseTooMany(tasks.map(({ statusAt }) => statusAt?.line ?? 1));
  const others = tags.filter((other) => other !== tag).map(({ name }) => JSON.stringify(name));
  const warning = `Only the tasks of the tag ${JSON.stringify(tag.name)} are read. The file also has ${others.join(", ")}.`;
  const ids = new Set<string>();
  const drafts = inWorkingOrder(tasks).map((task) => {
    const draft = draftOf(task, !ids.has(task.id));
    ids.add(task.id);
    return draft;
  });
  return { drafts, title: tag.name === "master" ? "" : tag.name, warnings: others.length > 0 ? [warning] : [] };
}

/** `JSON.parse` keeps no positions, so each `status` first gets a `statusAt` beside it. */
function parseWithPlaces(texts: string[]): Record<string, unknown> {
  try {
    JSON.parse(texts.join("\n"));
  } catch (error) {
    throw new PlanError(`The file is not valid JSON: ${messageOf(error)}.`);
  }
  const marked = texts.map((text, index) =>
    text.replace(/(?<!\\)("status"\s*:\s*")[\w -]*"/g, (pair, key: string, at: number) => {
      return `${pair},"statusAt":${JSON.stringify({ line: index + 1, column: at + key.length })}`;
    }),
  );
  return JSON.parse(marked.join("\n"));
}

/** A task may depend on one that was added later, and a step may not: such a task moves up. */
function inWorkingOrder(tasks: Task[]): Task[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const seen = new Set<Task>();
  const ordered: Task[] = [];
  const visit = (task: Task | undefined): void => {
    if (!task || seen.has(task)) return;
    seen.add(task);
    for (const name of parentsNamed(task)) visit(byId.get(name));
    ordered.push(task);
  };
  tasks.forEach(visit);
  return ordered;
}

/** `3.2` names a sub-task of task 3. */
function parentsNamed({ id, dependencies }: Task): string[] {
  return (dependencies ?? []).map((name) => name.replace(/\.\d+$/, "")).filter((name) => name !== id);
}

function draftOf(task: Task, keepsId: boolean): Draft {
  const line = task.statusAt?.line ?? 1;
  const subtasks = task.subtasks ?? [];
  const items = subtasks.map((subtask) => {
    const box = { completed: "x", skipped: "-" }[STATUSES.get(subtask.status) as "completed" | "skipped"] ?? " ";
    const number = subtask.id ? `${task.id}.${subtask.id} ` : "";
    return `- [${box}] ${number}${subtask.title}\n${describe(subtask).replace(/^(?=.)/gm, "  ")}`;
  });
  const values = [task, ...subtasks.filter(({ status }) => status !== "cancelled")].flatMap(
    ({ status, statusAt }): StatusValue[] =>
      status && statusAt ? [{ ...statusAt, text: status, completed: "done" }] : [],
  );
  return {
    line,
    title: task.title,
    status: STATUSES.get(task.status) ?? "pending",
    optional: task.status === "deferred",
    details: joinParagraphs([describe(task), ...items]),
    // A bare number would be taken for the step's position, which differs once a task has moved or was deleted.
    ...(keepsId && { id: { value: `task-${task.id}`, line } }),
    ...(task.dependencies && {
      after: { names: parentsNamed(task).map((name) => `task-${name}`), line, binding: false },
    }),
    ...(values.length > 0 && { place: { subtaskBoxes: [], values } }),
  };
}

/** Whatever else a task holds, a field of its author's own too. The test strategy is prose, and never becomes a check. */
function describe({ description, details, ...others }: Subtask): string {
  const textOf = (value: unknown): string =>
    typeof value === "string" ? value : JSON.stringify(value ?? "").replace(/^(?:""|\[\])$/, "");
  const labelled = Object.entries(others).flatMap(([key, value]) => {
    const label = key.charAt(0).toUpperCase() + key.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    return BOOKKEEPING.test(key) || !textOf(value) ? [] : `${label}: ${textOf(value)}`;
  });
  return joinParagraphs([textOf(description), textOf(details), ...labelled]);
}
