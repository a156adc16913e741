import { diffPlans, formatChanges } from "../../plan/diff.ts";
import { widens } from "../../plan/limits/limits.ts";
import { isFinished, type Plan, PlanError } from "../../plan/plan.ts";
import { requirePlan } from "../../session/decide/plan.ts";
import { type Authorship, revise } from "../../session/decide/revise.ts";
import type { NewEvent } from "../../session/log.ts";
import type { SessionState } from "../../session/state.ts";
import { askPerson, isAnswer, stopOf } from "../consent/ask.ts";
import { keepingWords } from "../planning/authored.ts";
import { amend, lowersTheBar, type Proposal, proposalSchema } from "../planning/proposal.ts";
import { listSteps, publish, requireRunnableChecks } from "../planning/publish.ts";
import type { RunContext, Stop } from "../run/context.ts";
import { recordOfTask } from "../steps/records.ts";
import { type EngineCall, type EngineResult, type EngineTool, engineTool } from "./engine-tool.ts";

const shared = { name: "update_plan", args: proposalSchema, effect: "change", final: true, act } as const;

export const updatePlan: EngineTool[] = [
  engineTool({
    ...shared,
    modes: ["plan"],
    description:
      "Publish or revise the plan, which ends your turn. steps is the whole list, in order. Give each a short id. Fields that you omit from an existing step are kept, with the user's edits. before, remove and reason are not needed here.",
  }),
  engineTool({
    ...shared,
    modes: ["agent"],
    // An amendment may touch nothing but the notes, the limits or `remove`.
    args: proposalSchema.extend({ steps: proposalSchema.shape.steps.default([]) }),
    description:
      "Amend the plan, giving a reason, or publish one if there is none. Send only what changes: steps are matched by id, new ones go last or before the id in before, and remove lists ids. Removing a step, changing a check, setting once (so that a check is not run again) or widening limits waits for the user.",
  }),
];

async function act(proposal: Proposal, call: EngineCall): Promise<Stop | undefined> {
  const { view, origin, usedIds } = call.run.log.state;
  try {
    if (view.mode === "agent" && view.plan) {
      const kept = origin.authored ? keepingWords(view.plan, origin.authored, proposal, usedIds) : proposal;
      return await proposeAmendment(view.plan, kept, call);
    }
    return await call.end((state) => ({ ok: true, ...publish(call.run, state, proposal) }));
  } catch (error) {
    if (!(error instanceof PlanError)) throw error;
    return call.end({ ok: false, text: `The plan was not changed. ${error.message}` });
  }
}

async function proposeAmendment(plan: Plan, proposal: Proposal, call: EngineCall): Promise<Stop | undefined> {
  const { run, pending, end } = call;
  const { state } = run.log;
  if (plan.status === "ready") throw new PlanError("The user has not started it, and only they can.");
  const draft = amend(plan, proposal, state.usedIds);
  const changes = diffPlans(plan, draft);
  if (changes.length === 0)
    return end({ ok: true, text: "The plan already says that. Statuses change only through finish." });
  requireRunnableChecks(run, draft, plan);
  const reason = proposal.reason?.trim();
  if (!reason) throw new PlanError("An amendment needs a reason, which the user will read. Send it again with one.");

  // The key holds the changes, so an answer does not carry over to a plan that was edited meanwhile.
  const key = [pending.call.id, ...formatChanges(changes)].join("\n");
  const needsAccepting = lowersTheBar(changes) || (await barsACheck(run, plan, draft));
  const acceptedByFlag = run.yes && state.requests.get(key)?.answer === undefined;
  const seenByPerson = widens(plan.limits, draft.limits) || (needsAccepting && !acceptedByFlag);
  if (seenByPerson) {
    const reply = await askPerson(run, key, { kind: "amendment", reason, changes });
    if (!isAnswer(reply)) return stopOf(reply);
    if (!reply.approved) return end({ ok: false, text: "The user rejected the amendment. The plan stands as it was." });
  }
  const unattended = (needsAccepting && !seenByPerson) || undefined;
  const authorship: Authorship = { by: "model", reason, unattended, seenByPerson, lane: run.lane };
  // If the user edited the plan meanwhile, the call stays pending and is judged again.
  return end((latest) => (latest.revision === plan.revision ? amended(latest, proposal, authorship) : undefined));
}

/** Whether a new `never_run` covers a pending check. The step would complete unchecked, as if the check were removed. */
async function barsACheck({ workspace }: RunContext, plan: Plan, draft: Plan): Promise<boolean> {
  const added = draft.limits.never_run?.filter((prefix) => !plan.limits.never_run?.includes(prefix)) ?? [];
  if (!workspace || added.length === 0) return false;
  const checks = plan.steps.flatMap((step) => (step.check && !isFinished(step) ? step.check : []));
  return (await Promise.all(checks.map((check) => workspace.commands.barredBy(check, added)))).some(Boolean);
}

/** Steps may have started or ended while the user was asked, so the amendment is applied to the latest plan. */
function amended(state: SessionState, proposal: Proposal, authorship: Authorship): EngineResult {
  const plan = requirePlan(state);
  const next = amend(plan, proposal, state.usedIds);
  const start: NewEvent = { type: "plan_started", revision: plan.revision + 1, inner: { byPerson: false } };
  return {
    ok: true,
    text: ["The plan is amended:", ...formatChanges(diffPlans(plan, next)), listSteps(next)].join("\n"),
    events: [
      ...recordOfTask(state, "Work done before the amendment."),
      ...revise(state, next, authorship, true),
      ...(state.started ? [] : [start]),
    ],
  };
}
