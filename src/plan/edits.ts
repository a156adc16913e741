import { say, type Words } from "../text/messages/index.ts";
import { changedFields, movedIds, sameLimits } from "./diff.ts";
import { oneLine, tidyBlock } from "./file/syntax.ts";
import { type Edit, MAX_STEPS, type Plan, PlanError, type Step, type StepFields } from "./plan.ts";

type EditOf<Type extends Edit["type"]> = Extract<Edit, { type: Type }>;

/**
 * The plan after these edits, which count as one: only their result must be valid. The revision and the statuses stay.
 * An id is never reused, so a new step that asks for one of `usedIds` gets another.
 */
export function applyEdits(plan: Plan, edits: Edit[], usedIds: Iterable<string> = []): Plan {
  const used = new Set([...usedIds, ...plan.steps.map((step) => step.id)]);
  const asked = edits.flatMap((edit) => (edit.type === "add" && edit.step.id ? [edit.step.id] : []));
  const taken = new Set([...used, ...asked]);
  const freshId = (): string => {
    const id = newStepId(taken);
    taken.add(id);
    return id;
  };
  const edited = edits.reduce((draft, edit) => applyEdit(draft, edit, freshId), plan);
  validatePlan(edited);
  const renamed = new Map(asked.filter((id) => used.has(id)).map((id) => [id, freshId()]));
  return renamed.size === 0 ? edited : { ...edited, steps: edited.steps.map((step) => rename(step, renamed)) };
}

/** The edits that turn `base` into `draft`, with the fewest moves. */
export function editsBetween(base: Plan, draft: Plan): Edit[] {
  const kept = new Set(draft.steps.map((step) => step.id));
  const deleted = base.steps.map((step) => step.id).filter((id) => !kept.has(id));
  // A deletion also rewrites other steps' `after`, so rewordings are compared with the plan after the deletions.
  const left = new Map(deleted.reduce(withoutStep, base.steps).map((step) => [step.id, step]));
  return [
    ...description(base, draft),
    ...deleted.map((id): Edit => ({ type: "delete", id })),
    ...placements(base.steps, draft.steps),
    ...draft.steps.flatMap((step) => rewording(left.get(step.id) ?? step, step)),
  ];
}

/** Throws a `PlanError` unless there are steps, each has a title and an id of its own, and `after` names earlier ones. */
export function validatePlan({ steps }: Pick<Plan, "steps">): void {
  if (steps.length === 0) throw new PlanError(say("plan_empty"));
  if (steps.length > MAX_STEPS) throw new PlanError(say("plan_too_long", { count: String(MAX_STEPS) }));
  const earlier = new Set<string>();
  for (const step of steps) {
    if (step.title.trim() === "") throw new PlanError(say("title_needed", { step: step.id }));
    if (earlier.has(step.id)) throw new PlanError(`Two steps have the id "${step.id}". Give each its own.`);
    const missing = step.after?.find((id) => !earlier.has(id));
    if (missing !== undefined) throw new PlanError(whyNotAfter(steps, step, missing));
    earlier.add(step.id);
  }
}

/** Why `step` cannot name `id`, which is not an earlier step, under `after`. */
export function whyNotAfter(steps: Step[], step: Step, id: string): Words {
  if (id === step.id) return say("after_itself", { title: step.title });
  const named = steps.find((other) => other.id === id);
  return named
    ? say("after_later_step", { title: step.title, other: named.title, step: id })
    : say("after_unknown_step", { title: step.title, step: id });
}

export function newStepId(taken: Set<string>): string {
  let number = taken.size + 1;
  while (taken.has(`s${number}`)) number++;
  return `s${number}`;
}

/** Normalises a step: the title is one line, and empty fields are dropped, except `after`. */
export function tidyStep({ id, title, details, files, check, once, after, phase, optional, ...state }: Step): Step {
  const step: Step = { id, title: oneLine(title), ...state };
  if (details?.trim()) step.details = tidyBlock(details);
  if (files?.length) step.files = [...new Set(files.map(oneLine))];
  if (check?.trim()) step.check = tidyBlock(check).trim();
  if (once) step.once = true;
  if (after) step.after = [...new Set(after)];
  if (phase?.trim()) step.phase = oneLine(phase);
  if (optional) step.optional = true;
  return step;
}

function applyEdit(plan: Plan, edit: Edit, freshId: () => string): Plan {
  const { steps } = plan;
  switch (edit.type) {
    case "add": {
      const step = tidyStep({ ...edit.step, id: edit.step.id ?? freshId(), status: "pending" });
      return { ...plan, steps: place(steps, step, edit.before) };
    }
    case "reword": {
      const { index, step } = locate(steps, edit.id);
      return { ...plan, steps: steps.with(index, reword(step, edit)) };
    }
    case "move": {
      const { index, step } = locate(steps, edit.id);
      return edit.before === edit.id ? plan : { ...plan, steps: place(steps.toSpliced(index, 1), step, edit.before) };
    }
    case "delete":
      return { ...plan, steps: withoutStep(steps, edit.id) };
    case "describe": {
      const { title = plan.title, task = plan.task, notes = plan.notes, limits = plan.limits } = edit;
      return { ...plan, title: oneLine(title), task, notes, limits };
    }
  }
}

function locate(steps: Step[], id: string): { index: number; step: Step } {
  const index = steps.findIndex((step) => step.id === id);
  const step = steps[index];
  if (!step) throw new PlanError(say("no_such_step", { step: id }));
  return { index, step };
}

function place(steps: Step[], step: Step, before: string | undefined): Step[] {
  return steps.toSpliced(before === undefined ? steps.length : locate(steps, before).index, 0, step);
}

/** The step with the fields that the edit names. */
export function reword(step: Step, edit: EditOf<"reword">): Step {
  const { title = step.title, details = step.details, files = step.files } = edit;
  const { check = step.check, once = step.once, after = step.after } = edit;
  const { phase = step.phase, optional = step.optional } = edit;
  return tidyStep({
    ...step,
    title,
    details: details ?? undefined,
    files: files ?? undefined,
    check: check ?? undefined,
    once: once ?? undefined,
    after: after ?? undefined,
    phase: phase ?? undefined,
    optional: optional ?? undefined,
  });
}

/** Steps that named the deleted one now wait for what it waited for. */
function withoutStep(steps: Step[], id: string): Step[] {
  const { index, step: deleted } = locate(steps, id);
  const inherited = deleted.after ?? steps.slice(0, index).map((step) => step.id);
  return steps.toSpliced(index, 1).map((step) => {
    if (!step.after?.includes(id)) return step;
    const after = step.after.flatMap((named) => (named === id ? inherited : [named]));
    return { ...step, after: [...new Set(after)].filter((named) => named !== step.id) };
  });
}

function rename(step: Step, ids: Map<string, string>): Step {
  const renamed = (id: string): string => ids.get(id) ?? id;
  return { ...step, id: renamed(step.id), ...(step.after && { after: step.after.map(renamed) }) };
}

function description(base: Plan, draft: Plan): Edit[] {
  const edit: EditOf<"describe"> = { type: "describe" };
  for (const part of ["title", "task", "notes"] as const) if (base[part] !== draft[part]) edit[part] = draft[part];
  if (!sameLimits(base.limits, draft.limits)) edit.limits = draft.limits;
  return Object.keys(edit).length > 1 ? [edit] : [];
}

/** Each new or moved step goes before the next one that stays where it is. */
function placements(base: Step[], draft: Step[]): Edit[] {
  const known = new Set(base.map((step) => step.id));
  const moved = movedIds(base, draft);
  const edits: Edit[] = [];
  let anchor: { before?: string } = {};
  for (const step of draft.toReversed()) {
    if (!known.has(step.id)) edits.push({ type: "add", step: authoredPart(step), ...anchor });
    else if (moved.has(step.id)) edits.push({ type: "move", id: step.id, ...anchor });
    else anchor = { before: step.id };
  }
  return edits.reverse();
}

function authoredPart({ status, verified, proved, done, ...fields }: Step): StepFields & { id: string } {
  return fields;
}

function rewording(was: Step, now: Step): Edit[] {
  const fields = changedFields(was, now).map((field) => [field, now[field] ?? null]);
  return fields.length > 0 ? [{ type: "reword", id: now.id, ...Object.fromEntries(fields) }] : [];
}
