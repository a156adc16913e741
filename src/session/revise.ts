import { diffPlans } from "../plan/diff.ts";
import { type Plan, planStatus } from "../plan/plan.ts";
import type { Entry } from "./log.ts";
import { type SessionState, stepOf } from "./state.ts";

export interface Authorship {
  by: "user" | "model";
  reason?: string;
  unattended?: boolean;
  /** A person wrote or approved it. */
  seenByPerson: boolean;
  /** The lane whose model wrote it, which need not be told. */
  lane?: string;
}

/** The entries that make `draft` the next revision of the session's plan. None where it changes nothing. */
export function revise(state: SessionState, draft: Plan, authorship: Authorship, started = state.started): Entry[] {
  const { plan, running, mode } = state.view;
  const changes = plan ? diffPlans(plan, draft) : [];
  if (changes.length === 0) return [];
  const status = planStatus(draft.steps, started, running && mode === "agent");
  const removed = changes.flatMap((change) => (change.type === "removed" ? [change.step.id] : []));
  return [
    ...withdraw(state, (step) => step !== undefined && removed.includes(step)),
    planEntry({ ...draft, status, revision: state.revision + 1 }, authorship, changes),
  ];
}

/** The entries that give the session a new plan, ready to start, in place of any other. */
export function replacePlan(state: SessionState, draft: Plan, authorship: Authorship): Entry[] {
  const plan = { ...draft, status: planStatus(draft.steps, false, false), revision: state.revision + 1 };
  return [...withdraw(state, (step) => step !== undefined), planEntry(plan, authorship)];
}

function planEntry(plan: Plan, authorship: Authorship, changes?: ReturnType<typeof diffPlans>): Entry {
  const { seenByPerson, lane, ...shown } = authorship;
  return { type: "plan", plan, fresh: !changes, changes: changes ?? [], ...shown, inner: { seenByPerson, lane } };
}

/** Withdraws the open requests of the steps that match. */
export function withdraw(state: SessionState, matches: (step: string | undefined) => boolean): Entry[] {
  return state.view.requests.filter(({ step }) => matches(step)).map(({ id }) => ({ type: "answer", request: id }));
}

/** Makes failed steps pending again: all of them, or the one named. */
export function retry(state: SessionState, only?: string): Entry[] {
  const steps = only ? [stepOf(state, only)] : (state.view.plan?.steps ?? []);
  return steps.flatMap((step): Entry[] => {
    if (step?.status !== "failed") return [];
    const record = state.view.records.find((other) => other.step === step.id);
    const why = `it is being retried after failing${record ? ` (${record.summary})` : ""}`;
    return [{ type: "step_reset", step: step.id, why }];
  });
}
