import { findStep, stepNamed } from "../plan/steps.ts";
import { WaymarkError } from "../text/errors.ts";
import { compose, type FileChange } from "./changes.ts";
import { requirePlan } from "./decide/plan.ts";
import { type SessionState, type Work, workKey } from "./state.ts";

/** The step that a name stands for. `plan` is set where it belongs to an earlier plan, and counts those from 1. */
export interface NamedStep {
  id: string;
  plan?: number;
}

/** The changes that are in the project: one step's, or all. */
export function changesOf(state: SessionState, name?: string): FileChange[] {
  const all = [...state.work.values()];
  if (name !== undefined) {
    const step = resolveStep(state, name);
    return compose(all.find((work) => isWorkOf(step, work))?.changes ?? []);
  }
  const changesIn = (works: Work[]): FileChange[] => works.flatMap(({ inCopy, changes }) => (inCopy ? [] : changes));
  const places = new Map([...new Set(changesIn(all).map(({ path }) => path))].map((path, place) => [path, place]));
  // Redone work is the latest, but a file's changes join up only in the order in which they were first made.
  const joined = compose(changesIn(all.toSorted((a, b) => a.changedAt - b.changedAt)));
  return joined.sort((a, b) => (places.get(a.path) ?? 0) - (places.get(b.path) ?? 0));
}

export function isWorkOf({ id, plan }: NamedStep, { step, earlier }: Work): boolean {
  return plan === undefined ? step === id : earlier?.plan === plan && earlier.id === id;
}

/**
 * A step of the plan by id or number, or one that was removed from it by id. `1:2` is step 2 of the session's first
 * plan. A name that the plan lacks is looked up among the earlier plans' ids, and their numbers too if there is no plan.
 */
export function resolveStep(state: SessionState, name: string): NamedStep {
  const { plan, earlierPlans = [] } = state.view;
  const own = plan && stepNamed(plan, name);
  if (own) return { id: own.id };
  const key = workKey({ step: name });
  if (state.work.has(key) || state.undone.some((work) => work.key === key)) return { id: name };

  const [, number, step] = /^(\d+):(.+)$/.exec(name.trim()) ?? [];
  if (number && step) {
    const earlier = earlierPlans[Number(number) - 1];
    if (earlier) return { id: findStep(earlier.plan, step).id, plan: Number(number) };
    if (plan && Number(number) === earlierPlans.length + 1) return { id: findStep(plan, step).id };
    throw new WaymarkError("not_found", `This session has no plan ${number}. \`waymark history\` lists its steps.`);
  }
  for (const [index, earlier] of [...earlierPlans.entries()].reverse()) {
    const found = plan ? earlier.plan.steps.find(({ id }) => id === name) : stepNamed(earlier.plan, name);
    if (found) return { id: found.id, plan: index + 1 };
  }
  // No step fits, so this throws, and says which names would.
  return { id: findStep(plan ?? earlierPlans.at(-1)?.plan ?? requirePlan(state), name).id };
}

/** Every version that a file has had in the project before or after the session's work. */
export function versionsOf({ work, undone }: SessionState, path: string): string[] {
  return [...work.values(), ...undone]
    .flatMap(({ changes, inCopy }) => (inCopy ? [] : changes.filter((change) => change.path === path)))
    .flatMap(({ before, after }) => [before, after].filter((version) => version !== null));
}
