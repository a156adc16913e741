import { type Glob, mayIntersect, readGlob } from "./limits/globs.ts";
import { type Plan, PlanError, type Step } from "./plan.ts";

/** By id, else by the number that the user sees. */
export function stepNamed(plan: Plan, idOrNumber: string): Step | undefined {
  const name = idOrNumber.trim();
  const numbered = /^\d+$/.test(name) ? plan.steps[Number(name) - 1] : undefined;
  return plan.steps.find(({ id }) => id === name) ?? numbered;
}

/** The same, for a step that must be there. */
export function findStep(plan: Plan, idOrNumber: string): Step {
  const name = idOrNumber.trim();
  const step = stepNamed(plan, name);
  if (step) return step;
  throw new PlanError(`The plan has no step "${name}". Give a step's id, or a number from 1 to ${plan.steps.length}.`);
}

/** A step's number in the plan, or its id where the plan no longer has it. */
export function stepNumber(plan: Plan | undefined, id: string): string {
  const index = plan?.steps.findIndex((step) => step.id === id) ?? -1;
  return index < 0 ? id : `${index + 1}`;
}

/** The steps that must end before this one starts, in plan order: those that it names, and what they wait for. */
export function stepsBefore(plan: Plan, step: Step): Step[] {
  const position = plan.steps.findIndex(({ id }) => id === step.id);
  const named = new Set(step.after);
  let all = step.after === undefined;
  const before: Step[] = [];
  for (const earlier of plan.steps.slice(0, Math.max(position, 0)).reverse()) {
    if (!all && !named.has(earlier.id)) continue;
    before.push(earlier);
    if (earlier.after === undefined) all = true;
    else if (!all) for (const id of earlier.after) named.add(id);
  }
  return before.reverse();
}

/** Whether the steps' `files`, which can be folders and globs, may name the same file. When in doubt, they do. */
export function filesOverlap(a: Step, b: Step): boolean {
  const theirs = globsOf(b);
  return globsOf(a).some((glob) => theirs.some((other) => mayIntersect(glob, other)));
}

function globsOf(step: Step): Glob[] {
  return (step.files ?? []).map((file) => readGlob(file));
}
