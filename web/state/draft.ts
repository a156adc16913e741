import { applyEdits, editsBetween } from "../../src/plan/edits.ts";
import { type Edit, type Plan, PlanError, type Step } from "../../src/plan/plan.ts";

/** The latest plan with the user's unsaved edits laid over it. */
export interface Draft {
  plan: Plan;
  /** What saving would send. */
  edits: Edit[];
  /** Edits that a newer revision or a started step has left no place for. They wait for the user to decide. */
  stranded: Edit[];
}

export function draftOf(saved: Plan, unsaved: Edit[]): Draft {
  if (unsaved.length === 0) return { plan: saved, edits: [], stranded: [] };
  const open = unsaved.filter((edit) => !isSettled(saved, edit));
  const late = open.filter(
    (edit) => "id" in edit && !saved.steps.some((step) => step.id === edit.id && isEditable(saved, step)),
  );
  const { plan, stranded } = applyWhatFits(
    saved,
    open.filter((edit) => !late.includes(edit)),
  );
  return { plan, edits: editsBetween(saved, plan), stranded: [...late, ...stranded] };
}

/** The unsaved edits after one more. Throws a `PlanError` if the plan cannot take it. */
export function withEdit(saved: Plan, draft: Draft, edit: Edit): Edit[] {
  return [...editsBetween(saved, applyEdits(draft.plan, [edit])), ...draft.stranded];
}

export function isDirty({ edits, stranded }: Draft): boolean {
  return edits.length + stranded.length > 0;
}

/** Random, so that it cannot collide with an id that a newer revision assigns in the meantime. */
export function draftStepId(): string {
  return `s-${crypto.randomUUID().slice(0, 6)}`;
}

/** Before the start every step can be moved or deleted, and afterwards the pending ones can. */
export function isMovable(plan: Plan, step: Step | undefined): boolean {
  return step !== undefined && (plan.status === "ready" || step.status === "pending");
}

/** A failed step can be reworded too, since a wrong check is a common reason to fail. */
export function isEditable(plan: Plan, step: Step): boolean {
  return isMovable(plan, step) || step.status === "failed";
}

/** Whether the saved plan already is what the edit asks for. */
function isSettled(saved: Plan, edit: Edit): boolean {
  const has = (id: string | undefined): boolean => saved.steps.some((step) => step.id === id);
  if (edit.type === "add") return has(edit.step.id);
  if (edit.type === "delete" || (edit.type === "move" && !has(edit.id))) return !has(edit.id);
  const edited = tryEdits(saved, [edit]);
  return edited !== undefined && editsBetween(saved, edited).length === 0;
}

/** Edits can depend on each other in any order, so those that fail are tried again while others succeed. */
function applyWhatFits(base: Plan, edits: Edit[]): Pick<Draft, "plan" | "stranded"> {
  const whole = tryEdits(base, edits);
  if (whole) return { plan: whole, stranded: [] };
  let plan = base;
  const stranded = edits.filter((edit) => {
    const next = tryEdits(plan, [edit]);
    plan = next ?? plan;
    return !next;
  });
  return stranded.length < edits.length ? applyWhatFits(plan, stranded) : { plan, stranded };
}

function tryEdits(plan: Plan, edits: Edit[]): Plan | undefined {
  try {
    return applyEdits(plan, edits);
  } catch (error) {
    if (error instanceof PlanError) return undefined;
    throw error;
  }
}
