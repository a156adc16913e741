import { applyEdits, editsBetween } from "../../src/plan/edits.ts";
import { type Edit, isFinished, type Plan, PlanError, type Step } from "../../src/plan/plan.ts";
import type { SessionView } from "../../src/session/view.ts";

export type Rewording = Extract<Edit, { type: "reword" }>;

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
  const late = open.filter((edit) => isLate(saved, edit));
  const { plan, stranded } = applyWhatFits(
    saved,
    open.filter((edit) => !late.includes(edit)),
  );
  return { plan, edits: editsBetween(saved, plan), stranded: [...late, ...stranded] };
}

/**
 * The unsaved edits after these, which count as one. Throws a `PlanError` if the plan cannot take them. What is typed into
 * a step that has started or gone meanwhile joins its stranded rewording.
 */
export function withEdit(saved: Plan, draft: Draft, ...edits: Edit[]): Edit[] {
  const [edit] = edits;
  if (edit?.type !== "reword" || !isLate(draft.plan, edit))
    return [...editsBetween(saved, applyEdits(draft.plan, edits)), ...draft.stranded];
  const earlier = strandedRewording(draft, edit.id);
  return [...draft.edits, ...draft.stranded.filter((other) => other !== earlier), { ...earlier, ...edit }];
}

export function strandedRewording({ stranded }: Draft, id: string): Rewording | undefined {
  return stranded.find((edit): edit is Rewording => edit.type === "reword" && edit.id === id);
}

/** The step as it is in the plan, or else as it was when it left. */
export function lastKnownStep({ plan, revisions, earlierPlans = [] }: SessionView, id: string): Step | undefined {
  const removed = revisions.flatMap(({ changes }) =>
    changes.flatMap((was) => (was.type === "removed" ? was.step : [])),
  );
  return [...earlierPlans.flatMap((earlier) => earlier.plan.steps), ...removed, ...(plan?.steps ?? [])].findLast(
    (step) => step.id === id,
  );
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

/** A failed or a paused step can be reworded too. A finished one only in a plan that waits to be started, unless it is verified. */
export function isEditable(plan: Plan, step: Step): boolean {
  if (isFinished(step)) return plan.status === "ready" && !step.verified;
  return step.status !== "in_progress" || plan.status !== "in_progress";
}

/** Whether the edit's step has left the plan, or is too far on for it. */
function isLate(plan: Plan, edit: Edit): boolean {
  if (!("id" in edit)) return false;
  const step = plan.steps.find(({ id }) => id === edit.id);
  return !step || !(isEditable(plan, step) || (edit.type !== "reword" && isMovable(plan, step)));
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
