import type { Plan } from "../plan/plan.ts";
import type { EarlierStep, StepRecord } from "./events.ts";

/** A plan that was replaced or deleted. */
export interface EarlierPlan {
  /** As it stood then. */
  plan: Plan;
  /** By id, for each step that was worked on: whether that work is in the project. */
  work: Record<string, "kept" | "undone">;
}

/** A step of an earlier plan, as a list shows it. `name` is what `diff`, `undo` and `redo` take. */
export interface ListedStep {
  name: string;
  title: string;
  undone: boolean;
}

/** The parts of a session's view that bear on its earlier plans. */
interface PlanHistory {
  plan?: Plan;
  records: StepRecord[];
  earlierPlans?: EarlierPlan[];
}

/** The earlier plans once the session's plan has joined them. */
export function withPlanRetired({ plan, records, earlierPlans = [] }: PlanHistory): Partial<PlanHistory> {
  if (!plan) return {};
  const ended = new Set(records.map(({ step }) => step));
  const worked = plan.steps.filter(({ id, status }) => ended.has(id) || status === "in_progress");
  return { earlierPlans: [...earlierPlans, { plan, work: Object.fromEntries(worked.map(({ id }) => [id, "kept"])) }] };
}

export function withEarlierWork(
  view: PlanHistory,
  { plan, id }: EarlierStep,
  now: "kept" | "undone",
): Partial<PlanHistory> {
  const earlierPlans = view.earlierPlans?.map((earlier, index) =>
    index + 1 === plan ? { ...earlier, work: { ...earlier.work, [id]: now } } : earlier,
  );
  return { earlierPlans };
}

/** The earlier plans that did any work, latest first, each with the steps that did it. */
export function listEarlierPlans({
  earlierPlans = [],
}: PlanHistory): { number: number; title: string; steps: ListedStep[] }[] {
  const listed = earlierPlans.map(({ plan, work }, index) => ({
    number: index + 1,
    title: plan.title,
    steps: plan.steps.flatMap(({ id, title }, position) =>
      Object.hasOwn(work, id) ? { name: `${index + 1}:${position + 1}`, title, undone: work[id] === "undone" } : [],
    ),
  }));
  return listed.filter(({ steps }) => steps.length > 0).reverse();
}
