import { phaseTitles } from "../../../src/plan/phases.ts";
import { type Edit, isFinished, type Plan, type Step } from "../../../src/plan/plan.ts";
import { isMovable } from "../../state/draft.ts";

// Where steps stand in a plan: which one is current, which match a search, and how they move among the phases.

/** The step that runs, or the one at which a stopped plan stands. */
export function currentStep({ steps, status }: Plan): Step | undefined {
  const begun = steps.find((step) => step.status === "in_progress");
  if (status !== "stopped") return status === "in_progress" ? begun : undefined;
  return begun ?? steps.find((step) => step.status === "failed") ?? steps.find((step) => !isFinished(step));
}

/** By its number, or by having every word of the query somewhere in its text. */
export function matches({ title, details, files = [], check }: Step, number: number, query: string): boolean {
  const text = [title, details, check, ...files].join("\n").toLowerCase();
  return (
    query === `${number}` ||
    query
      .toLowerCase()
      .split(/\s+/)
      .every((word) => text.includes(word))
  );
}

/** Whether a step can go one place up or down. `titles` are the steps' phases. */
export function canShift(plan: Plan, titles: (string | undefined)[], index: number, by: -1 | 1): boolean {
  const [step, other] = [plan.steps[index], plan.steps[index + by]];
  if (!step || !other || !isMovable(plan, step) || !isMovable(plan, other)) return false;
  const [upper, lower] = by < 0 ? [other, step] : [step, other];
  return titles[index] !== titles[index + by] || !lower.after?.includes(upper.id);
}

/** One place up or down. A phase's heading counts as a place, so that the opposite move brings the step back. */
export function shiftEdits(plan: Plan, index: number, by: -1 | 1): Edit[] {
  const titles = phaseTitles(plan);
  const phase = titles[index + by];
  return placeEdits(plan, index, phase === titles[index] ? index + by : index, phase);
}

/** Puts a step in another's place, and so in its phase. */
export function moveEdits(plan: Plan, from: number, to: number): Edit[] {
  return placeEdits(plan, from, to, phaseTitles(plan)[to]);
}

export function deleteEdits(plan: Plan, index: number): Edit[] {
  const placed = withPhases(plan);
  const [deleted] = placed.splice(index, 1);
  return deleted ? [{ type: "delete", id: deleted.step.id }, ...phaseEdits(placed)] : [];
}

interface Placed {
  step: Step;
  phase: string | undefined;
}

function placeEdits(plan: Plan, from: number, to: number, phase: string | undefined): Edit[] {
  const placed = withPhases(plan);
  const [moved] = placed.splice(from, 1);
  if (!moved) return [];
  const move: Edit = { type: "move", id: moved.step.id, before: placed[to]?.step.id };
  return [move, ...phaseEdits(placed.toSpliced(to, 0, { ...moved, phase }))];
}

function withPhases(plan: Plan): Placed[] {
  const titles = phaseTitles(plan);
  return plan.steps.map((step, index) => ({ step, phase: titles[index] }));
}

/** A step that names no phase takes that of the step before it, so a new neighbour could carry it into another. */
function phaseEdits(placed: Placed[]): Edit[] {
  return placed.flatMap(({ step, phase }, index): Edit[] =>
    (step.phase ?? placed[index - 1]?.phase) === phase ? [] : [{ type: "reword", id: step.id, phase: phase ?? null }],
  );
}
