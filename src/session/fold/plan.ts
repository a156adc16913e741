import { changesCheck } from "../../plan/diff.ts";
import type { PlanChange, Step } from "../../plan/plan.ts";
import type { EventOf } from "../log.ts";
import { newOrigin } from "../origin.ts";
import { MAIN, type SessionState, type Work } from "../state.ts";

export function foldPlan(state: SessionState, event: EventOf<"plan" | "plan_started" | "plan_deleted">): void {
  switch (event.type) {
    case "plan":
      foldRevision(state, event);
      break;
    case "plan_started": {
      Object.assign(state, { started: true, verdict: undefined });
      state.parameters.apply = false;
      state.origin.completing = false;
      const { plan } = state.view;
      if (!plan || !event.inner.byPerson) break;
      approve(state, plan.limits.outside ?? [], plan.steps);
      for (const { id, files = [] } of plan.steps) state.approved.files.set(id, files);
      break;
    }
    case "plan_deleted":
      forgetPlan(state);
      Object.assign(state, { task: undefined, turnOpen: false, verdict: undefined, origin: newOrigin() });
      for (const lane of state.lanes.values()) lane.conversation = undefined;
      break;
  }
}

function foldRevision(state: SessionState, event: EventOf<"plan">): void {
  const { plan, changes, by, inner } = event;
  if (event.fresh) forgetPlan(state);
  // The model's first plan may be the one that it was asked to make of a document.
  if (event.fresh && (by === "user" || state.revision > 0)) state.origin = newOrigin(plan.source ? plan : undefined);
  // An import takes the place of whatever the model was doing.
  if (event.fresh && by === "user") Object.assign(state, { turnOpen: false, verdict: undefined });
  Object.assign(state, { task: undefined, revision: plan.revision });
  state.published.set(plan.revision, plan);
  if (plan.status === "ready") state.started = false;
  const ids = new Set(plan.steps.map((step) => step.id));
  for (const id of ids) state.usedIds.add(id);
  for (const change of changes) noteReview(state, change, event);
  for (const lane of state.lanes.values()) {
    if (lane.attempt?.step && !ids.has(lane.attempt.step)) lane.attempt = undefined;
    if (event.fresh && lane.id !== inner.lane) lane.conversation = undefined;
  }
  if (inner.lane === MAIN && !event.reason) state.parameters.apply = false;
}

/** Keeps track of which checks and prefixes a person has seen. */
function noteReview(state: SessionState, change: PlanChange, { inner, unattended, restored }: EventOf<"plan">): void {
  const newCheck = change.type === "added" || (change.type === "changed" && changesCheck(change));
  if (newCheck && unattended) state.unreviewedChecks.add(change.step.id);
  if (newCheck && restored) state.unreviewedChecks.delete(change.step.id);
  if (!inner.seenByPerson) return;
  if (change.type === "added" || (change.type === "changed" && change.fields.includes("files")))
    state.approved.files.set(change.step.id, change.step.files ?? []);
  if (newCheck) {
    state.unreviewedChecks.delete(change.step.id);
    approve(state, [], [change.step]);
  }
  if (change.type !== "limits") return;
  approve(state, change.now.outside?.filter((prefix) => !change.was.outside?.includes(prefix)) ?? [], []);
}

function approve(state: SessionState, outside: string[], steps: Step[]): void {
  for (const prefix of outside) state.approved.outside.add(prefix);
  for (const { check } of steps) if (check) state.approved.checks.add(check);
}

/** The old steps' work can still be diffed, undone and redone, as that of an earlier plan. */
function forgetPlan(state: SessionState): void {
  state.started = false;
  Object.assign(state.parameters, { until: undefined, phase: undefined });
  state.approved.sockets = undefined;
  for (const set of [state.approved.outside, state.approved.checks, state.approved.files, state.unreviewedChecks])
    set.clear();
  for (const lane of state.lanes.values()) lane.attempt = undefined;
  const retired = <Kind extends Work>(all: Kind[]): Kind[] =>
    all.filter(({ inCopy }) => !inCopy).map((work) => ({ ...work, ...renamed(state, work), record: undefined }));
  state.work = new Map(retired([...state.work.values()]).map((work) => [work.key, work]));
  state.undone = retired(state.undone);
}

/** The next plan may use the same ids. A step that had been removed from the plan has no name left. */
function renamed({ seq, view }: SessionState, { key, step: id }: Work): Partial<Work> {
  if (!id) return {};
  const { earlierPlans = [] } = view;
  const steps = earlierPlans.at(-1)?.plan.steps ?? [];
  const index = steps.findIndex((step) => step.id === id);
  const earlier = steps[index] && { plan: earlierPlans.length, id, number: index + 1, title: steps[index].title };
  return { key: `${key} before ${seq}`, step: undefined, earlier };
}
