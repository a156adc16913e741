import { formatChanges } from "../../plan/diff.ts";
import { applyEdits, editsBetween, validatePlan } from "../../plan/edits.ts";
import { addLimits } from "../../plan/limits/merge.ts";
import { type Edit, isFinished, type Plan, type Step } from "../../plan/plan.ts";
import { findStep, stepNumber } from "../../plan/steps.ts";
import { refuse, WaymarkError } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import type { Command } from "../commands.ts";
import type { NewEvent, RunParameters } from "../log.ts";
import { type SessionState, stepOf } from "../state.ts";
import type { CommandContext } from "./context.ts";
import { switchMode } from "./mode.ts";
import { replacePlan, retry, revise } from "./revise.ts";

export function requirePlan(state: SessionState): Plan {
  return state.view.plan ?? refuse(say("no_plan"));
}

/** The plan, provided that the user saw its latest revision. */
export function planAt(state: SessionState, revision: number | undefined): Plan {
  const plan = requirePlan(state);
  if (revision === plan.revision) return plan;
  const changes = state.view.revisions
    .filter((later) => later.revision > (revision ?? 0))
    .flatMap((later) => later.changes);
  const lines = [
    revision === undefined
      ? `The plan is at revision ${plan.revision}. Name the revision that you saw.`
      : `The plan is at revision ${plan.revision}, not ${revision}. Look at it again first.`,
    ...formatChanges(changes),
  ];
  throw new WaymarkError("stale", lines.join("\n"), changes);
}

/** The event that asks for a run. */
export function wake(
  state: SessionState,
  { until, phase, parallel, apply }: RunParameters,
  { limits = [], proof, proofDefaults, commit, sender }: CommandContext,
): Extract<NewEvent, { type: "wake" }> {
  const require = proof?.require ?? (state.parameters.require ? undefined : proofDefaults?.require);
  const check = proof?.check ?? (state.parameters.check ? undefined : proofDefaults?.check);
  const limitSets = addLimits(state.limits, limits).slice(state.limits.length);
  const course: RunParameters = {
    ...(until !== undefined && { until: until === null ? null : findStep(requirePlan(state), until).id }),
    ...(phase !== undefined && { phase }),
    ...(parallel !== undefined && { parallel }),
    ...(apply !== undefined && { apply }),
    ...(limitSets.length > 0 && { limitSets }),
    ...(require && { require }),
    ...(check && { check }),
    ...(commit !== undefined && { commit }),
  };
  return { type: "wake", course, ...(sender && { sender }) };
}

export function decideStart(state: SessionState, revision: number | undefined): NewEvent[] {
  const plan = planAt(state, revision);
  if (plan.status === "in_progress") return [];
  return [
    ...switchMode(state, "agent"),
    { type: "plan_started", revision: plan.revision, inner: { byPerson: true } },
    ...retry(state),
  ];
}

export function decideImport(
  state: SessionState,
  { plan, revision }: Extract<Command, { type: "import" }>,
): NewEvent[] {
  if (state.view.plan) planAt(state, revision);
  if (state.view.running) refuse(say("stop_before_import"));
  validatePlan(plan);
  const title = plan.title || plan.steps[0]?.title || "";
  return [
    ...(state.view.title ? [] : [{ type: "title" as const, title }]),
    ...replacePlan(state, readyToRun(plan), { by: "user", seenByPerson: false }),
  ];
}

/** A plan from elsewhere. Finished steps stay finished, but only checks that are run from now on verify a step. */
function readyToRun(plan: Plan): Plan {
  const steps = plan.steps.map(
    ({ verified, proved, ...step }): Step => (isFinished(step) ? step : { ...step, status: "pending" }),
  );
  return { ...plan, steps };
}

/** The user may not have read the restored revision, so it grants nothing, and waits to be started. */
export function decideRestore(
  state: SessionState,
  { to, revision }: Extract<Command, { type: "restore" }>,
): NewEvent[] {
  const { view, published } = state;
  const earlier = published.get(to);
  if (!earlier) {
    const known = published.size > 0 ? `The latest is ${state.revision}.` : "This session has had no plan.";
    throw new WaymarkError("not_found", `There is no revision ${to}. ${known}`);
  }
  const plan = view.plan && planAt(state, revision);
  if (view.running) refuse(say("stop_before_restore"));
  const authorship = { by: "user", seenByPerson: false, restored: to } as const;
  if (!plan || !view.revisions.some((own) => own.revision === to))
    return replacePlan(state, readyToRun(earlier), authorship);
  const edits = editsBetween(plan, earlier);
  if (edits.length === 0) refuse(say("already_restored", { revision: to }));
  for (const edit of edits) requireEditable(state, edit);
  // A deleted step comes back as itself, so it keeps its id.
  return revise(state, applyEdits(plan, edits), authorship, false);
}

export function decideEdit(state: SessionState, { revision, edits }: Extract<Command, { type: "edit" }>): NewEvent[] {
  const plan = planAt(state, revision);
  for (const edit of edits) requireEditable(state, edit);
  return revise(state, applyEdits(plan, edits, state.usedIds), { by: "user", seenByPerson: true });
}

function requireEditable(state: SessionState, edit: Edit): void {
  const step = "id" in edit ? stepOf(state, edit.id) : undefined;
  if (!step || (isFinished(step) && changesOnlyOnce(edit))) return;
  const number = stepNumber(state.view.plan, step.id);
  if (step.status === "in_progress" && state.view.running) refuse(say("pause_before_edit", { step: number }));
  const endedHere = isFinished(step) && state.view.records.some((record) => record.step === step.id);
  if (endedHere && state.started)
    refuse(say("undo_before_edit", { step: number, status: say(step.status === "skipped" ? "skipped" : "completed") }));
  if (endedHere && step.verified && edit.type === "reword") refuse(say("undo_before_reword", { step: number }));
}

/** A finished step's check can be retired, or taken up again. */
function changesOnlyOnce(edit: Edit): boolean {
  const given = Object.entries(edit).filter(([, value]) => value !== undefined);
  return edit.type === "reword" && given.every(([key]) => ["type", "id", "once"].includes(key));
}
