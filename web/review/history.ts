import type { Step } from "../../src/plan/plan.ts";
import type { TranscriptItem } from "../../src/present/transcript.ts";
import type { AgentEventOf, StepRecord } from "../../src/session/events.ts";
import type { SessionView } from "../../src/session/view.ts";

export type PlanRevision = AgentEventOf<"plan">;

export interface ReviewedStep {
  /** What `diff`, `undo` and `redo` take. */
  name: string;
  number: number;
  step: Step;
  record?: StepRecord;
  /** Whether its work is in the project. It is absent where the step has not been worked on. */
  work?: "kept" | "undone";
  /** Its plan was replaced or deleted, so its marks are no longer kept up. */
  earlier: boolean;
}

export interface ReviewedPlan {
  /** Counts the session's plans from 1. */
  number: number;
  title: string;
  earlier: boolean;
  /** Oldest first. */
  revisions: PlanRevision[];
  /** Those that have been worked on. */
  steps: ReviewedStep[];
}

interface Past {
  revisions: PlanRevision[];
  records: Map<string | undefined, StepRecord>;
  /** By step. One that was put back to pending has kept its files. */
  work: Map<string | undefined, ReviewedStep["work"]>;
}

/** Every plan that the session has had, latest first. */
export function plansOf(view: SessionView, items: TranscriptItem[]): ReviewedPlan[] {
  const plans = pastOf(items).flatMap(({ revisions, records, work }, index): ReviewedPlan[] => {
    const retired = view.earlierPlans?.[index];
    const plan = retired?.plan ?? view.plan;
    if (!plan) return [];
    const earlier = retired !== undefined;
    const recorded = earlier ? records : new Map(view.records.map((record) => [record.step, record]));
    const workOf = (id: string): ReviewedStep["work"] =>
      retired && Object.hasOwn(retired.work, id) ? retired.work[id] : work.get(id);
    const steps = plan.steps.map((step, place) => ({
      name: earlier ? `${index + 1}:${place + 1}` : step.id,
      number: place + 1,
      step,
      record: recorded.get(step.id),
      work: workOf(step.id),
      earlier,
    }));
    const worked = steps.filter((step) => step.work || step.record);
    return [{ number: index + 1, title: plan.title, earlier, revisions, steps: worked }];
  });
  return plans.reverse();
}

/** The step that a name stands for. A link or a comment from before its plan was replaced still has its id. */
export function reviewedStep(plans: ReviewedPlan[], name: string | undefined): ReviewedStep | undefined {
  const all = plans.flatMap(({ steps }) => steps);
  return all.find((one) => one.name === name) ?? all.find(({ step }) => step.id === name);
}

/** What the view forgets: each revision's text, the records of earlier plans, and which steps can be redone. */
function pastOf(items: TranscriptItem[]): Past[] {
  const all: Past[] = [];
  for (const item of items) {
    if (item.kind !== "milestone") continue;
    const { event } = item;
    if (event.type === "plan" && event.fresh) all.push({ revisions: [], records: new Map(), work: new Map() });
    const past = all.at(-1);
    if (event.type === "plan") past?.revisions.push(event);
    if (event.type === "record") past?.records.set(event.record.step, event.record);
    if (event.type === "record") past?.work.set(event.record.step, "kept");
    if (event.type === "undone") past?.work.set(event.step, "undone");
    if (event.type === "redone" || event.type === "step_started") past?.work.set(event.step, "kept");
  }
  return all;
}
