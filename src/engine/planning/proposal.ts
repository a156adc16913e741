import * as z from "zod";
import { changedFields, changesCheck } from "../../plan/diff.ts";
import { applyEdits, newStepId, tidyStep, validatePlan } from "../../plan/edits.ts";
import { tidyLimits } from "../../plan/limits/merge.ts";
import { type Edit, isFinished, type Plan, type PlanChange, PlanError, type Step } from "../../plan/plan.ts";
import { headline } from "../../text/text.ts";

const list = z.array(z.string()).optional();

const proposedStep = z.object({
  id: z.string().optional(),
  title: z.string().optional(),
  details: z.string().optional(),
  files: list,
  check: z.string().optional(),
  once: z.boolean().optional(),
  after: list,
  before: z.string().optional(),
});

/** A plan, or a change to one, as the model sends it. */
export const proposalSchema = z.object({
  title: z.string().optional(),
  steps: z.array(proposedStep),
  notes: z.string().optional(),
  limits: z.object({ only: list, never: list, never_run: list, outside: list }).optional(),
  remove: list,
  reason: z.string().optional(),
});

export type Proposal = z.infer<typeof proposalSchema>;
export type ProposedStep = z.infer<typeof proposedStep>;

export function blankPlan(task: string): Plan {
  return { title: headline(task, 80), task, notes: "", limits: {}, steps: [], revision: 0, status: "ready" };
}

/** Planning: the steps are the whole list, in order. A known step keeps what is left out, and a finished one everything. */
export function redraft(base: Plan, proposal: Proposal, usedIds: ReadonlySet<string>): Plan {
  const proposed = identify(base, proposal.steps, usedIds).filter(({ id }) => !proposal.remove?.includes(id));
  const known = new Map(base.steps.map((step) => [step.id, step]));
  const listed = new Set(proposed.map(({ id }) => id));
  const steps = proposed.map(({ before, ...fields }): Step => {
    const was = known.get(fields.id);
    if (was && isFinished(was)) return was;
    const after = was?.after?.every((id) => listed.has(id)) ? was.after : undefined;
    return tidyStep({ title: "", status: "pending", ...was, after, ...fields });
  });
  const draft = {
    ...described(base, proposal),
    steps: [...base.steps.filter((step) => isFinished(step) && !listed.has(step.id)), ...steps],
  };
  validatePlan(draft);
  return draft;
}

/** Amending: steps and fields left out stay, removal is explicit, and a finished step can only have its check retired. */
export function amend(base: Plan, proposal: Proposal, usedIds: ReadonlySet<string>): Plan {
  const known = new Map(base.steps.map((step) => [step.id, step]));
  const edits = identify(base, proposal.steps, usedIds).flatMap(({ before: anchor, ...step }): Edit[] => {
    const before = anchor || undefined;
    if (!known.has(step.id)) return [{ type: "add", step: { title: "", ...step }, before }];
    return [{ type: "reword", ...step }, ...(before ? [{ type: "move" as const, id: step.id, before }] : [])];
  });
  const removals = (proposal.remove ?? []).map((id): Edit => ({ type: "delete", id }));
  const draft = applyEdits(described(base, proposal), [...edits, ...removals]);
  for (const step of base.steps.filter(isFinished)) {
    const now = draft.steps.find(({ id }) => id === step.id);
    const moved = edits.some((edit) => edit.type === "move" && edit.id === step.id);
    if (!now || moved || changedFields(step, now).some((field) => field !== "once")) {
      throw new PlanError(`Step ${step.id} is finished and cannot change. Add a new step instead.`);
    }
  }
  return draft;
}

/** Whether the changes lower the bar that was agreed on: they remove a step, or change or retire a check. */
export function lowersTheBar(changes: PlanChange[]): boolean {
  return changes.some((change) => change.type === "removed" || (change.type === "changed" && changesCheck(change)));
}

function described(base: Plan, { title, notes, limits }: Proposal): Plan {
  return {
    ...base,
    title: title?.trim() ? headline(title, 200) : base.title,
    notes: notes?.trim() ?? base.notes,
    limits: tidyLimits({ ...base.limits, ...limits }),
  };
}

function withoutBlanks(items: string[] | undefined): string[] | undefined {
  return items?.map((item) => item.trim()).filter(Boolean);
}

/** Gives each step its id: that of the step which it names or whose title it has, else one that was never used. */
export function identify(
  base: Plan,
  steps: ProposedStep[],
  usedIds: ReadonlySet<string>,
): (ProposedStep & { id: string })[] {
  const current = new Set(base.steps.map(({ id }) => id));
  const named = new Set(steps.flatMap(({ id }) => id?.trim() || []));
  const taken = new Set([...usedIds, ...current, ...named]);
  const keepsId = (id: string | undefined): id is string => !!id && (current.has(id) || !usedIds.has(id));
  const namesakes = matchByTitle(
    steps.filter(({ id }) => !keepsId(id?.trim())),
    base.steps.filter(({ id }) => !named.has(id)),
  );
  const renamed = new Map<string, string>();
  const identified = steps.map((step) => {
    const asked = step.id?.trim();
    if (keepsId(asked)) return { ...step, id: asked };
    const namesake = namesakes.get(step);
    const id = namesake?.id ?? newStepId(taken);
    taken.add(id);
    if (asked) renamed.set(asked, id);
    return { ...step, id, ...(namesake && isFinished(namesake) && { title: namesake.title }) };
  });
  const resolve = (id: string): string => renamed.get(id) ?? id;
  return identified.map(({ files, after, before, ...step }) => ({
    ...step,
    ...(files && { files: withoutBlanks(files) }),
    ...(after && {
      after: withoutBlanks(after)
        ?.filter((id) => id !== "none" || taken.has(id))
        .map(resolve),
    }),
    ...(before && { before: resolve(before) }),
  }));
}

/** Pairs steps that have the same title: exactly first, then apart from case, spacing and a closing mark. */
function matchByTitle(proposed: ProposedStep[], known: Step[]): Map<ProposedStep, Step> {
  const pairs = new Map<ProposedStep, Step>();
  for (const keyOf of [(title: string) => title.trim(), looseTitle]) {
    const paired = new Set(pairs.values());
    const free = new Map<string, Step[]>();
    for (const step of known.filter((other) => !paired.has(other)))
      free.set(keyOf(step.title), [...(free.get(keyOf(step.title)) ?? []), step]);
    for (const step of proposed) {
      const namesake = pairs.get(step) ?? free.get(keyOf(step.title ?? ""))?.shift();
      if (namesake) pairs.set(step, namesake);
    }
  }
  return pairs;
}

function looseTitle(title: string): string {
  const words = title.normalize("NFKC").replace(/\s+/g, " ").trim();
  // Upper case makes "ß" and "ss" one, and both forms of the Greek sigma.
  return words.replace(/[.!:;。]$/, "").toUpperCase();
}
