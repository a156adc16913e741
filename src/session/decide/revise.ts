import { diffPlans } from "../../plan/diff.ts";
import { widens } from "../../plan/limits/limits.ts";
import { FORBIDDING } from "../../plan/limits/merge.ts";
import { isFinished, type Limits, type Plan, type PlanChange, planStatus } from "../../plan/plan.ts";
import { stepNumber, stepsBefore } from "../../plan/steps.ts";
import { say, worded, wordsIn } from "../../text/messages/index.ts";
import type { NewEvent } from "../log.ts";
import { withPassedCheck } from "../marks.ts";
import { notice } from "../notice.ts";
import { MAIN, recordOfStep, type SessionState, stepOf } from "../state.ts";

export interface Authorship {
  by: "user" | "model";
  reason?: string;
  unattended?: boolean;
  restored?: number;
  /** A person wrote or approved it. */
  seenByPerson: boolean;
  /** The lane whose model wrote it, which need not be told. */
  lane?: string;
}

/** The events that make `draft` the next revision of the session's plan. None where it changes nothing. */
export function revise(state: SessionState, draft: Plan, authorship: Authorship, started = state.started): NewEvent[] {
  const { plan, running, verifying, mode } = state.view;
  const changes = plan ? diffPlans(plan, draft) : [];
  if (changes.length === 0) return [];
  const status = planStatus(draft.steps, started, running && !verifying && mode === "agent");
  const removed = changes.flatMap((change) => (change.type === "removed" ? [change.step.id] : []));
  return [
    ...withdraw(state, (step) => step !== undefined && removed.includes(step)),
    planEvent({ ...draft, status, revision: state.revision + 1 }, authorship, changes),
    ...resetOvertakenSteps(state, draft, authorship.lane),
    ...changes.flatMap((change) => retirement(state, change, authorship)),
    ...changes.flatMap((change) => (change.type === "limits" ? stillHolding(state, change) : [])),
  ];
}

/** Says which of the limits that a revision takes out of the plan are the session's too, and so still hold. */
function stillHolding(state: SessionState, { was, now }: Extract<PlanChange, { type: "limits" }>): NewEvent[] {
  return FORBIDDING.flatMap((key) => {
    const loosened = (held: Limits): boolean =>
      widens({ [key]: held[key] }, { [key]: now[key] }) && widens({ [key]: was[key] }, { [key]: now[key] });
    return state.limits.filter(loosened).map((held): NewEvent => {
      const limit = `${key} ${held[key]?.join(", ")}`;
      const text = say("limit_holds", { limit });
      return notice("warning", text);
    });
  });
}

/**
 * A person who retires a finished step's check says that its passing once was enough, so a lost mark comes back. Where
 * `--yes` accepted that, nobody has said so, and the mark goes.
 */
function retirement(state: SessionState, change: PlanChange, { unattended }: Authorship): NewEvent[] {
  if (change.type !== "changed" || !change.fields.includes("once") || !change.step.once) return [];
  const was = recordOfStep(state, change.step.id);
  if (was?.outcome !== "completed" || !was.check) return [];
  const marked = unattended
    ? { ...was, verified: false, ...worded("unverified", say("retired_unattended")) }
    : withPassedCheck(state, was, was.check);
  return [{ type: "record_changed", why: "retired", record: { ...marked, ...worded("notRechecked", say("retired")) } }];
}

/** The events that give the session a new plan, ready to start, in place of any other. */
export function replacePlan(state: SessionState, draft: Plan, authorship: Authorship): NewEvent[] {
  const plan = { ...draft, status: planStatus(draft.steps, false, false), revision: state.revision + 1 };
  return [...withdraw(state, () => true), planEvent(plan, authorship)];
}

function planEvent(plan: Plan, authorship: Authorship, changes?: PlanChange[]): NewEvent {
  const { seenByPerson, lane, ...shown } = authorship;
  return { type: "plan", plan, fresh: !changes, changes: changes ?? [], ...shown, inner: { seenByPerson, lane } };
}

/**
 * Puts back to pending each step under way that has more unfinished steps before it in `next` than it has now. A
 * parallel step waits only for the steps that it comes `after`, unless it is the `author` that put another before it.
 */
export function resetOvertakenSteps(state: SessionState, next: Plan, author?: string): NewEvent[] {
  return [...state.lanes.values()].flatMap(({ id: lane, attempt }): NewEvent[] => {
    const step = attempt?.step;
    if (!step || !state.view.plan) return [];
    const byPosition = lane === MAIN || lane === author;
    const already = new Set(unfinishedBefore(state.view.plan, step, byPosition));
    const first = unfinishedBefore(next, step, byPosition).find((id) => !already.has(id));
    if (!first) return [];
    const why = say("reset_by_order", { step: stepNumber(next, first) });
    return [...withdraw(state, (asking) => asking === step), { type: "step_reset", step, ...worded("why", why) }];
  });
}

function unfinishedBefore(plan: Plan, id: string, byPosition: boolean): string[] {
  const position = plan.steps.findIndex((step) => step.id === id);
  const step = plan.steps[position];
  if (!step) return [];
  const before = byPosition ? plan.steps.slice(0, position) : stepsBefore(plan, step);
  return before.filter((earlier) => !isFinished(earlier)).map((earlier) => earlier.id);
}

/** Withdraws the open requests of the steps that match. */
export function withdraw(state: SessionState, matches: (step: string | undefined) => boolean): NewEvent[] {
  return state.view.requests.filter(({ step }) => matches(step)).map(({ id }) => ({ type: "answer", request: id }));
}

/** Makes failed steps pending again: all of them, or the one named. */
export function retry(state: SessionState, only?: string): NewEvent[] {
  const steps = only ? [stepOf(state, only)] : (state.view.plan?.steps ?? []);
  return steps.flatMap((step): NewEvent[] => {
    if (step?.status !== "failed") return [];
    const record = state.view.records.find((other) => other.step === step.id);
    const why = say("reset_to_retry", {
      summary: record ? say("in_brackets", { text: wordsIn(record, "summary") }) : "",
    });
    return [{ type: "step_reset", step: step.id, ...worded("why", why) }];
  });
}
