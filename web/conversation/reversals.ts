import type { TranscriptItem } from "../../src/present/transcript.ts";

/** Work with no plan. Undo and redo cannot name it, so they take the latest. */
const TASK = "task";

export interface Reversals {
  undo?: TranscriptItem;
  redo?: TranscriptItem;
}

interface Work {
  name: string;
  /** The entry that would carry its button. */
  entry?: TranscriptItem;
  /** It has changed files, and has no record yet. */
  unfinished?: boolean;
}

/**
 * The entries that offer a button: Undo on the latest work if it had no plan, and Redo on the latest undo that stands.
 * Each moves on to the one before once it is used. Steps have their Undo in the plan and the review.
 */
export function reversalsOf(items: TranscriptItem[]): Reversals {
  const kept: Work[] = [];
  const undone: Work[] = [];
  let plan = 0;
  const nameOf = (step: string | undefined): string => (step ? `${plan}:${step}` : TASK);
  for (const item of items) {
    const latest = kept.at(-1);
    if (item.kind === "call" && !item.step && item.files?.length && !latest?.unfinished)
      kept.push({ name: TASK, unfinished: true });
    if (item.kind !== "milestone") continue;
    const { event } = item;
    if (event.type === "plan" && event.fresh) plan++;
    else if (event.type === "step_started") {
      take(kept, nameOf(event.step));
      kept.push({ name: nameOf(event.step) });
    } else if (event.type === "run_ended" && latest?.unfinished) latest.entry = item;
    else if (event.type === "record" && !event.record.step) {
      if (latest?.unfinished) kept.pop();
      if (event.record.files.length > 0) kept.push({ name: TASK, entry: item });
    } else if (event.type === "undone" || event.type === "redone") {
      const name = event.earlier ? `${event.earlier.plan}:${event.earlier.id}` : nameOf(event.step);
      const [from, to] = event.type === "undone" ? [kept, undone] : [undone, kept];
      take(from, name);
      to.push({ name, entry: item });
    }
  }
  const [toUndo, toRedo] = [kept.at(-1), undone.at(-1)];
  const doneAgain = toRedo?.name !== TASK && kept.some(({ name }) => name === toRedo?.name);
  return { undo: toUndo?.name === TASK ? toUndo.entry : undefined, redo: doneAgain ? undefined : toRedo?.entry };
}

function take(stack: Work[], name: string): void {
  const index = stack.findLastIndex((work) => work.name === name);
  if (index >= 0) stack.splice(index, 1);
}
