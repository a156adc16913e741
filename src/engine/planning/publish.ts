import { diffPlans } from "../../plan/diff.ts";
import { widens } from "../../plan/limits/limits.ts";
import { tidyLimits, writeInto } from "../../plan/limits/merge.ts";
import { type Limits, type Plan, PlanError } from "../../plan/plan.ts";
import { replacePlan, revise } from "../../session/decide/revise.ts";
import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { laneOf, MAIN, type SessionState } from "../../session/state.ts";
import { say, worded } from "../../text/messages/index.ts";
import type { RunResources } from "../run/context.ts";
import { recordOfTask } from "../steps/records.ts";
import { addToAuthored, askForMore, describeUnchecked } from "./authored.ts";
import { blankPlan, lowersTheBar, type Proposal, redraft } from "./proposal.ts";

const PLANNED: NewEvent = { type: "turn_ended", outcome: "planned" };

/** The events that publish the model's plan: a new one, or in Plan mode a revision. It throws a `PlanError`. */
export function publish(
  resources: RunResources,
  state: SessionState,
  proposal: Proposal,
): { text: string; events: NewEvent[] } {
  const { plan, mode } = state.view;
  if (laneOf(state, MAIN).inbox.some((note) => note.revises))
    throw new PlanError("The user edited it meanwhile, as you are about to see. Send it again, keeping their edits.");
  const base = plan?.status === "completed" ? undefined : plan;
  // What a finished plan forbade stays forbidden in the next. Its `only` and `outside` were for its own task.
  const limits = base?.limits ?? tidyLimits({ never: plan?.limits.never, never_run: plan?.limits.never_run });
  const authored = plan?.status === "completed" ? undefined : state.origin.authored;
  const proposed = authored
    ? addToAuthored(base ?? { ...authored, task: taskOf(state) }, authored, proposal, state.usedIds)
    : redraft(base ?? { ...blankPlan(taskOf(state)), limits }, proposal, state.usedIds);
  const draft = { ...proposed, limits: writeInto(proposed.limits, state.limits) };
  requireRunnableChecks(resources, draft, base);
  const authorship = { by: "model", seenByPerson: false, lane: MAIN } as const;
  const published = base ? revise(state, draft, authorship, false) : replacePlan(state, draft, authorship);
  const revision = state.revision + (published.length > 0 ? 1 : 0);
  const start: NewEvent = { type: "plan_started", revision, inner: { byPerson: false } };

  if (mode === "agent") {
    const earlier = recordOfTask(state, "Work done before the plan.");
    return {
      text: `The plan is published, and starts now.\n${listSteps(draft)}`,
      events: [...earlier, ...published, start],
    };
  }
  const more = askForMore(state, draft, proposal);
  if (more) return { text: more, events: published };
  const unchecked = state.origin.completing && describeUnchecked(draft);
  const told: NewEvent[] = unchecked ? [notice("warning", unchecked)] : [];
  const next = state.parameters.apply ? goStraightOn(base, limits, draft, start) : [PLANNED];
  const text = `The plan is published, and awaits the user.\n${listSteps(draft)}`;
  return { text, events: [...published, ...told, ...next] };
}

/** A plan travels without the custom command that asked for it, so its task says what that command means. */
function taskOf({ task, dialogue }: SessionState): string {
  const asked = dialogue.findLast(({ role, text }) => role === "user" && text === (task ?? text));
  return [task ?? asked?.text, asked?.meaning].filter(Boolean).join("\n\n");
}

/** Starts a plan with no review, unless it loosens the limits or the checks of the one that it revises. */
function goStraightOn(base: Plan | undefined, limits: Limits, draft: Plan, start: NewEvent): NewEvent[] {
  const loosens =
    widens(limits, base ? draft.limits : { ...draft.limits, outside: undefined }) ||
    (base && lowersTheBar(diffPlans(base, draft)));
  if (!loosens) return [{ type: "mode", mode: "agent" }, start];
  const reason = say("plan_loosened");
  return [{ type: "turn_ended", outcome: "waiting", ...worded("reason", reason) }];
}

export function listSteps({ steps }: Plan): string {
  return `Steps, by id: ${steps.map(({ id }) => id).join(", ")}`;
}

/** With no project there is no shell, so a new check must be one of the caller's functions. */
export function requireRunnableChecks({ workspace, checks }: RunResources, draft: Plan, base: Plan | undefined): void {
  if (workspace) return;
  const known = new Set([...checks.keys(), ...(base?.steps.map(({ check }) => check) ?? [])]);
  const step = draft.steps.find(({ check }) => check && !known.has(check));
  if (!step) return;
  const choice = checks.size > 0 ? `Use one of ${[...checks.keys()].join(", ")}, or none.` : "Leave check out.";
  throw new PlanError(`There is no check "${step.check}" here. ${choice}`);
}
