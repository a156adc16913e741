import { isFinished, type Plan, type Step } from "../plan/plan.ts";
import { filesOverlap, stepsBefore } from "../plan/steps.ts";
import type { Entry } from "../session/log.ts";
import { laneOf, MAIN, planUnderWay, type SessionState, workKey } from "../session/state.ts";
import { headline } from "../session/text.ts";
import type { Stop } from "./run.ts";

/** The entries that start whatever may start now, with at most `width` steps under way. */
export function stepsToStart(state: SessionState, width: number, newId: () => string): Entry[] {
  const plan = planUnderWay(state);
  const main = laneOf(state, MAIN);
  // A step in the main lane works in the project's own tree, so nothing can run beside it.
  if (!plan || state.halt || state.view.mode !== "agent" || main.attempt?.step || main.calls.length > 0) return [];
  const running = plan.steps.filter(({ status }) => status === "in_progress");
  const last = plan.steps.findIndex(({ id }) => id === state.course.until);
  const candidates = last < 0 ? plan.steps : plan.steps.slice(0, last + 1);
  const steps = width > 1 ? independent(plan, candidates, width - running.length) : nextInOrder(candidates);
  // Whether a step's earlier changes are in a copy or in the project decides where it goes on.
  const placed = (step: Step): boolean | undefined => {
    const work = state.work.get(workKey({ step: step.id }));
    return work?.changes.length ? work.inBranch : undefined;
  };
  const inProject = steps.find((step) => placed(step) === false);
  if (inProject && running.length > 0) return [];
  const starting = inProject ? [inProject] : steps;
  const together = running.length + starting.length > 1;
  return starting.map((step) => ({
    type: "step_started",
    step: step.id,
    attempt: newId(),
    branch: placed(step) ?? together,
  }));
}

function nextInOrder(steps: Step[]): Step[] {
  if (steps.some(({ status }) => status === "in_progress")) return [];
  const next = steps.find((step) => !isFinished(step));
  return next?.status === "pending" ? [next] : [];
}

/** Steps whose `files` overlap never run together, and keep their order. */
function independent(plan: Plan, candidates: Step[], room: number): Step[] {
  const chosen: Step[] = [];
  const claiming = plan.steps.filter(({ status }) => status === "in_progress");
  for (const step of candidates) {
    if (chosen.length >= room) break;
    if (step.status !== "pending") continue;
    const before = stepsBefore(plan, step);
    if (before.every(isFinished) && !claiming.some((other) => filesOverlap(step, other))) chosen.push(step);
    if (!before.some(({ status }) => status === "failed")) claiming.push(step);
  }
  return chosen;
}

/** Why no step is running or can start. There is no stop where the plan is complete or no longer under way. */
export function endOfPlan(state: SessionState): Stop | undefined {
  const plan = planUnderWay(state);
  if (!plan || state.view.mode !== "agent") return undefined;
  const failed = plan.steps.find(({ status }) => status === "failed");
  if (!failed)
    return { outcome: "paused", cause: "until", reason: `Paused after step ${state.course.until}, as asked.` };
  const summary = state.view.records.find(({ step }) => step === failed.id)?.summary ?? "";
  return {
    outcome: "failed",
    reason: `Step ${plan.steps.indexOf(failed) + 1} (${failed.title}) failed. ${headline(summary, 300)}`.trim(),
  };
}
