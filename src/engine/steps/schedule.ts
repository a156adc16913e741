import { stepsInReach } from "../../plan/phases.ts";
import { isFinished, type Plan, type Step } from "../../plan/plan.ts";
import { filesOverlap, stepNumber } from "../../plan/steps.ts";
import type { NewEvent } from "../../session/log.ts";
import { laneOf, MAIN, planUnderWay, type SessionState, stepOf, workKey } from "../../session/state.ts";
import { say, sentences } from "../../text/messages/index.ts";
import { headline } from "../../text/text.ts";
import type { Stop } from "../run/context.ts";
import { stopBecause } from "../run/context.ts";

/** What holds a step up, the gravest last: nothing, a step that has yet to end, or one that has failed. */
const FREE = 0;
const HELD = 1;
const DOOMED = 2;

/** The events that start whatever may start now, with at most `width` steps under way. */
export function stepsToStart(state: SessionState, width: number, newId: () => string): NewEvent[] {
  return startable(state, width).map((start) => ({ type: "step_started", ...start, attempt: newId() }));
}

function startable(state: SessionState, width: number): { step: string; branch: boolean }[] {
  const plan = planUnderWay(state);
  const main = laneOf(state, MAIN);
  // A step in the main lane works in the project's own tree, so nothing can run beside it.
  if (!plan || state.halt || state.view.mode !== "agent" || main.attempt?.step || main.calls.length > 0) return [];
  const running = plan.steps.filter(({ status }) => status === "in_progress");
  const wanted = stepsInReach(plan, state.parameters);
  const steps = width > 1 ? independent(wanted, running, width) : nextInOrder(wanted);
  const inProject = steps.find((step) => whereBegun(state, step) === "project");
  if (inProject) return running.length > 0 ? [] : [{ step: inProject.id, branch: false }];
  const together = running.length + steps.length > 1;
  return steps.map((step) => ({ step: step.id, branch: together || whereBegun(state, step) === "branch" }));
}

/** Where the changes of the step's earlier attempts are, which is where it has to continue. */
function whereBegun(state: SessionState, { id }: Step): "project" | "branch" | undefined {
  const work = state.work.get(workKey({ step: id }));
  if (!work?.changes.length) return undefined;
  return work.inCopy ? "branch" : "project";
}

function nextInOrder(steps: Step[]): Step[] {
  if (steps.some(({ status }) => status === "in_progress")) return [];
  const next = steps.find((step) => !isFinished(step));
  return next?.status === "pending" ? [next] : [];
}

/** Steps whose `files` overlap never run together, and keep their order unless the earlier one is doomed. */
function independent(steps: Step[], running: Step[], width: number): Step[] {
  const chosen: Step[] = [];
  const claiming = [...running];
  const holds = holdsOn(steps);
  for (const [index, step] of steps.entries()) {
    if (running.length + chosen.length >= width) break;
    if (step.status !== "pending" || holds[index] === DOOMED) continue;
    if (holds[index] === FREE && !claiming.some((other) => filesOverlap(step, other))) chosen.push(step);
    claiming.push(step);
  }
  return chosen;
}

/** What `stepsBefore` would show for each step, in one pass: this runs whenever any step of a long plan ends. */
function holdsOn(steps: Step[]): number[] {
  const passedOn = new Map<string, number>();
  let ofAllEarlier = FREE;
  return steps.map((step) => {
    const hold = step.after ? Math.max(FREE, ...step.after.map((id) => passedOn.get(id) ?? FREE)) : ofAllEarlier;
    const own = step.status === "failed" ? DOOMED : isFinished(step) ? FREE : HELD;
    passedOn.set(step.id, Math.max(hold, own));
    ofAllEarlier = Math.max(ofAllEarlier, own);
    return hold;
  });
}

/** Why the plan cannot go on. There is no stop where it can after all, is complete, or is no longer under way. */
export function endOfPlan(state: SessionState, width: number): Stop | undefined {
  const plan = planUnderWay(state);
  if (!plan || state.view.mode !== "agent") return undefined;
  const busy = [...state.lanes.values()].some(({ attempt, calls }) => attempt?.step || calls.length > 0);
  if (busy || startable(state, width).length > 0) return undefined;
  const failed = plan.steps.find(({ status }) => status === "failed");
  return failed ? failure(state, plan, failed) : pauseAsAsked(state, plan);
}

function failure({ view }: SessionState, plan: Plan, step: Step): Stop {
  const summary = view.records.find((record) => record.step === step.id)?.summary ?? "";
  const failed = say("step_failed", { step: plan.steps.indexOf(step) + 1, title: step.title });
  return stopBecause("failed", sentences(failed, headline(summary, 300)));
}

function pauseAsAsked(state: SessionState, plan: Plan): Stop {
  const { until, phase = "" } = state.parameters;
  if (until === undefined) {
    const gone = stepsInReach(plan, state.parameters).length === 0;
    const reason = gone ? say("paused_phase_gone", { phase }) : say("paused_after_phase", { phase });
    return stopBecause("paused", reason, "until");
  }
  const reason = stepOf(state, until)
    ? say("paused_after_step", { step: stepNumber(plan, until) })
    : say("paused_step_gone", { step: until });
  return stopBecause("paused", reason, "until");
}
