import { isOnce } from "../plan/checks/command.ts";
import { type Plan, planStatus, type Step } from "../plan/plan.ts";
import { say, worded } from "../text/messages/index.ts";
import { type EarlierPlan, withEarlierWork, withPlanRetired } from "./earlier-plans.ts";
import type { Effort } from "./effort.ts";
import type { ContextUse, Mode, Outcome, Revision, SessionEvent, StepRecord, Usage, UserRequest } from "./events.ts";
import { addToStep, addUsage, NO_USAGE, type StepUsage, UNREPORTED } from "./usage.ts";

export interface LookAhead {
  step?: string;
  progress: string;
  next_moves: string[];
}

/** A session as every face shows it: a pure fold over its public events. */
export interface SessionView {
  seq: number;
  title: string;
  mode: Mode;
  model?: string;
  effort?: Effort;
  plan?: Plan;
  /** The plan's history, oldest first. */
  revisions: Revision[];
  /** The plans that were replaced or deleted, oldest first. Their steps can still be diffed and undone. */
  earlierPlans?: EarlierPlan[];
  /** In the order in which the work ended. */
  records: StepRecord[];
  /** What waits for a person, oldest first. */
  requests: UserRequest[];
  /** The latest look-ahead of each step under way, or of the work that has no step. */
  lookAhead: LookAhead[];
  running: boolean;
  /** The run under way only runs finished steps' checks again. It leaves `outcome` and `reason` as they were. */
  verifying?: boolean;
  /** How the last run ended, while no other runs. */
  outcome?: Outcome;
  reason?: string;
  usage: Usage;
  /** The part of `usage` that went to each step of the plan. */
  stepUsage?: StepUsage[];
  /** As of the latest move. */
  context?: ContextUse;
}

export const emptyView: SessionView = {
  seq: 0,
  title: "",
  mode: "plan",
  revisions: [],
  records: [],
  requests: [],
  lookAhead: [],
  running: false,
  usage: NO_USAGE,
};

/** The view after one more event. Parts that did not change keep their identity. */
export function foldView(view: SessionView, event: SessionEvent): SessionView {
  const next = { ...view, ...changesFrom(view, event), seq: event.seq };
  if (!next.plan || (next.plan === view.plan && next.running === view.running && next.mode === view.mode)) return next;
  const status = planStatus(
    next.plan.steps,
    next.plan.status !== "ready",
    next.running && !next.verifying && next.mode === "agent",
  );
  return status === next.plan.status ? next : { ...next, plan: { ...next.plan, status } };
}

function changesFrom(view: SessionView, event: SessionEvent): Partial<SessionView> {
  switch (event.type) {
    case "title":
      return { title: event.title };
    case "mode":
      return { mode: event.mode };
    case "model":
      return { model: event.model };
    case "effort":
      return { effort: event.effort };
    case "run_started":
      if (event.verifying) return { running: true, verifying: true };
      return { running: true, outcome: undefined, reason: undefined };
    case "run_ended":
      if (view.verifying) return { running: false, verifying: undefined };
      return { running: false, outcome: event.outcome, reason: event.reason, lookAhead: [] };
    case "move": {
      const { step, progress, next_moves = [] } = event;
      const lookAhead = progress
        ? [...otherThan(step, view.lookAhead), { step, progress, next_moves }]
        : view.lookAhead;
      return { ...withUsage(view, event), lookAhead };
    }
    case "usage_unreported":
      return withUsage(view, { step: event.step, usage: UNREPORTED });
    case "plan": {
      const { plan, by, reason, changes, unattended, restored, fresh } = event;
      const revision = { revision: plan.revision, by, reason, changes, unattended, restored };
      return fresh
        ? { ...withPlanRetired(view), plan, revisions: [revision], records: [], stepUsage: undefined }
        : { plan, revisions: [...view.revisions, revision] };
    }
    case "plan_started":
      return { plan: view.plan && { ...view.plan, status: "stopped" } };
    case "plan_deleted":
      return { ...withPlanRetired(view), plan: undefined, revisions: [], records: [], stepUsage: undefined };
    case "step_started":
      return withStatus(view, event.step, "in_progress");
    case "step_reset":
      return withStatus(view, event.step, "pending");
    case "record":
      return withRecord(view, event.record);
    case "record_changed":
      return withChangedRecord(view, event.record);
    case "undone": {
      if (event.earlier) return withEarlierWork(view, event.earlier, "undone");
      if (event.step) return unverifyAfter({ ...view, ...withStatus(view, event.step, "pending") }, event.step);
      const latest = view.records.findLast((record) => !record.step);
      return { records: view.records.filter((record) => record !== latest) };
    }
    case "redone":
      if (event.earlier) return withEarlierWork(view, event.earlier, "kept");
      return event.record ? withRecord(view, event.record) : {};
    case "request":
      return { requests: [...view.requests, event.request] };
    case "answer":
      return { requests: view.requests.filter((request) => request.id !== event.request) };
    case "message":
    case "call_started":
    case "call_ended":
    case "check_started":
    case "check_ended":
    case "extra_check":
    case "try_failed":
    case "rule":
    case "notice":
      return {};
  }
}

function withUsage(
  view: SessionView,
  { step, usage, context }: Partial<StepUsage> & { usage: Usage },
): Partial<SessionView> {
  return {
    usage: addUsage(view.usage, usage),
    ...(context && { context }),
    ...(step && { stepUsage: addToStep(view.stepUsage, { step, usage, context }) }),
  };
}

function otherThan<T extends { step?: string }>(step: string | undefined, items: T[]): T[] {
  return items.filter((item) => item.step !== step);
}

/**
 * V8 gives each object that is made by spreading a hidden class of its own, which makes a pass over a long plan many
 * times slower. Copies made this way share theirs.
 */
function uniform<T extends object>(value: T): T {
  return Object.assign({}, value);
}

function mapStep(plan: Plan | undefined, id: string, change: (step: Step) => Step): Plan | undefined {
  return plan && { ...plan, steps: plan.steps.map((step) => (step.id === id ? uniform(change(step)) : step)) };
}

function withStatus(view: SessionView, id: string, status: "pending" | "in_progress"): Partial<SessionView> {
  return {
    plan: mapStep(view.plan, id, ({ verified, proved, done, ...step }) => ({ ...step, status })),
    records: otherThan(id, view.records),
    lookAhead: otherThan(id, view.lookAhead),
  };
}

function withRecord(view: SessionView, record: StepRecord): Partial<SessionView> {
  const lookAhead = otherThan(record.step, view.lookAhead);
  if (!record.step) return { records: [...view.records, record], lookAhead };
  return {
    plan: planWith(view.plan, record),
    records: [...otherThan(record.step, view.records), uniform(record)],
    lookAhead,
  };
}

/** The record keeps its place. A step that was ticked in a plan file gets its first. */
function withChangedRecord(view: SessionView, record: StepRecord): Partial<SessionView> {
  const index = view.records.findLastIndex(({ step }) => step === record.step);
  return {
    plan: planWith(view.plan, record),
    records: index < 0 ? [record, ...view.records] : view.records.with(index, uniform(record)),
  };
}

function planWith(plan: Plan | undefined, record: StepRecord): Plan | undefined {
  const { step: id, outcome: status, verified, proved, summary: done } = record;
  const marks = status === "completed" && { verified, ...(proved !== undefined && { proved }), done };
  return id ? mapStep(plan, id, (step) => ({ ...step, status, ...marks })) : plan;
}

/** Later steps' checks passed on a tree that held the undone step's work. A `once` check says nothing about the tree as it is now. */
function unverifyAfter(view: SessionView, id: string): Partial<SessionView> {
  if (!view.plan) return {};
  const later = new Set(
    view.plan.steps
      .slice(view.plan.steps.findIndex((step) => step.id === id) + 1)
      .flatMap((step) => (isOnce(step) ? [] : step.id)),
  );
  const steps = view.plan.steps.map((step) =>
    later.has(step.id) && step.verified ? { ...step, verified: false } : step,
  );
  const records = view.records.map((record) =>
    record.step && later.has(record.step) && (record.verified || record.objection)
      ? { ...record, verified: false, ...worded("unverified", say("earlier_undone")) }
      : record,
  );
  return { plan: { ...view.plan, steps }, records, lookAhead: view.lookAhead };
}
