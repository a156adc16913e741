import { diffPlans, formatChanges } from "../../plan/diff.ts";
import { widens } from "../../plan/limits.ts";
import { type Plan, PlanError } from "../../plan/plan.ts";
import type { Entry } from "../../session/log.ts";
import { revise } from "../../session/revise.ts";
import { laneOf, type SessionState } from "../../session/state.ts";
import { ask, isAnswer, stopOf } from "../ask.ts";
import { amend, type Proposal, proposalSchema } from "../proposal.ts";
import { listSteps, publish, requireRunnableChecks } from "../publish.ts";
import type { Stop } from "../run.ts";
import { type EngineCall, type EngineTool, engineTool, type Verdict } from "./engine-tool.ts";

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
    description:
      "Amend the plan, giving a reason, or publish one if there is none. Send only what changes (steps may be []): steps are matched by id, new ones go last or before the id in before, and remove lists ids. Removing a step, changing a check or widening limits waits for the user.",
  }),
];

async function act(proposal: Proposal, call: EngineCall): Promise<Stop | undefined> {
  const { view } = call.run.journal.state;
  try {
    if (view.mode === "agent" && view.plan) return await proposeAmendment(view.plan, proposal, call);
    return await call.end((state) => ({ ok: true, ...publish(call.run, state, proposal) }));
  } catch (error) {
    if (!(error instanceof PlanError)) throw error;
    return call.end({ ok: false, text: `The plan was not changed. ${error.message}` });
  }
}

async function proposeAmendment(
  plan: Plan,
  proposal: Proposal,
  { run, pending, end }: EngineCall,
): Promise<Stop | undefined> {
  const draft = amend(plan, proposal, run.journal.state.usedIds);
  const changes = diffPlans(plan, draft);
  if (changes.length === 0)
    return end({ ok: true, text: "The plan already says that. Statuses change only through finish." });
  requireRunnableChecks(run, draft, plan);
  const reason = proposal.reason?.trim();
  if (!reason) throw new PlanError("An amendment needs a reason, which the user will read. Send it again with one.");

  const wider = widens(plan.limits, draft.limits);
  const weighty = changes.some(
    (change) => change.type === "removed" || (change.type === "changed" && change.fields.includes("check")),
  );
  // A changed plan makes for other changes, on which the user has not yet decided.
  const key = [pending.call.id, ...formatChanges(changes)].join("\n");
  const byPerson = wider || (weighty && (!run.yes || run.journal.state.asked.get(key)?.answer !== undefined));
  if (byPerson) {
    const reply = await ask(run, key, { kind: "amendment", reason, changes });
    if (!isAnswer(reply)) return stopOf(reply);
    if (!reply.approved) return end({ ok: false, text: "The user rejected the amendment. The plan stands as it was." });
  }
  return end((state): Verdict | undefined => {
    if (state.view.plan?.revision !== plan.revision) return undefined;
    // Steps may have started or ended meanwhile, so the draft is made again on their statuses.
    const next = amend(state.view.plan, proposal, state.usedIds);
    const unattended = (weighty && !byPerson) || undefined;
    const revision = revise(
      state,
      next,
      { by: "model", reason, unattended, seenByPerson: byPerson, lane: run.lane },
      true,
    );
    const text = `The plan is amended:\n${formatChanges(changes).join("\n")}\n${listSteps(next)}`;
    const restart: Entry[] = state.started
      ? []
      : [{ type: "plan_started", revision: plan.revision + 1, inner: { byPerson: false } }];
    return { ok: true, text, entries: [...revision, ...restart, ...giveWay(state, run.lane, next)] };
  });
}

/** A step placed before the current one puts that back to pending. */
function giveWay(state: SessionState, lane: string, plan: Plan): Entry[] {
  const step = laneOf(state, lane).attempt?.step;
  const pendingBefore = ({ steps }: Plan): string[] =>
    steps
      .slice(
        0,
        Math.max(
          0,
          steps.findIndex(({ id }) => id === step),
        ),
      )
      .flatMap(({ id, status }) => (status === "pending" ? id : []));
  const already = new Set(state.view.plan && pendingBefore(state.view.plan));
  const first = pendingBefore(plan).find((id) => !already.has(id));
  return step && first
    ? [{ type: "step_reset", step, why: `step ${first} now comes before it, and its files are kept` }]
    : [];
}
