import { PlanError } from "../../plan/plan.ts";
import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { laneOf, type SessionState, workOf } from "../../session/state.ts";
import { say, worded } from "../../text/messages/index.ts";
import type { Proposal } from "../planning/proposal.ts";
import { publish } from "../planning/publish.ts";
import type { ModelReply } from "../ports.ts";
import type { RunContext } from "../run/context.ts";
import { NUDGES } from "./prompts.ts";

const AWAITS_USER: NewEvent = { type: "turn_ended", outcome: "waiting", ...worded("reason", say("awaits_reply")) };
const LOOPED: NewEvent = notice("warning", say("reply_looped"));
/** A question mark with no word after it, in any script. */
const ENDS_IN_QUESTION = /[?？؟፧\u037e][^\p{L}\p{N}]*$/u;
/** How a model is told to show a call that it does not mean to make. */
const QUOTES_A_CALL = /^[ \t]*>[ \t]*[[{<]/m;

/** What follows from a reply with no call, as a function of the state in which it is stored. */
export async function afterTextAlone(
  run: RunContext,
  { text, badCall, truncated, looped }: ModelReply,
): Promise<(state: SessionState) => NewEvent[]> {
  const { mode } = run.log.state.view;
  const strike = (note: string): NewEvent[] => [{ type: "note", lane: run.lane, text: note, strike: true }];
  if (looped && (mode !== "chat" || !text.trim())) return () => [LOOPED, ...strike(NUDGES.looped)];
  if (looped) return () => [LOOPED, { type: "turn_ended", outcome: "completed" }];
  if (badCall && !truncated) return () => strike(badCall);
  if (!text.trim()) return () => strike(truncated ? NUDGES.truncated : NUDGES.empty);
  if (mode === "chat") {
    const cut: NewEvent[] = truncated ? [notice("warning", say("reply_cut"))] : [];
    return () => [...cut, { type: "turn_ended", outcome: "completed" }];
  }
  if (truncated) return () => strike(NUDGES.truncated);
  if (mode === "plan") {
    const proposal = await proposalIn(text);
    if (!proposal) return () => [AWAITS_USER];
    return (state) => (state.view.plan ? keepPlan(run) : tryToPublish(run, state, proposal)) ?? [AWAITS_USER];
  }
  return (state) => {
    const { attempt, strikes } = laneOf(state, run.lane);
    if (attempt?.step) return strike(NUDGES.textAlone);
    const asks = ENDS_IN_QUESTION.test(text.slice(-20));
    // A model whose call was lost tends to say "Done", as if it had run.
    if (strikes > 0 && !asks && !QUOTES_A_CALL.test(text)) return strike(NUDGES.afterUnusable);
    // With no plan, a reply ends the task. Where that changed something, it gets a record like any other.
    if (attempt && workOf(state, attempt))
      return [{ type: "claimed", lane: run.lane, claim: { outcome: "completed", summary: text } }];
    return [asks ? AWAITS_USER : { type: "turn_ended", outcome: "completed" }];
  };
}

async function proposalIn(text: string): Promise<Proposal | undefined> {
  const { planFromReply } = await import("../../plan/file/reply.ts");
  const plan = planFromReply(text);
  const steps = plan?.steps.map(({ status, verified, proved, done, ...step }) => step);
  return plan && steps && { title: plan.title, notes: plan.notes || undefined, limits: plan.limits, steps };
}

/** A list may answer a question, so it never replaces a plan. Both sides are told, in case it was meant to. */
function keepPlan({ lane }: RunContext): NewEvent[] {
  return [
    { type: "note", lane, text: "Your list did not change the plan. Only update_plan does.", inBrief: true },
    notice("info", say("list_ignored")),
    AWAITS_USER,
  ];
}

function tryToPublish(run: RunContext, state: SessionState, proposal: Proposal): NewEvent[] | undefined {
  try {
    const { text, events } = publish(run, state, proposal);
    return [
      { type: "note", lane: run.lane, text: `Your list was read as the plan. ${text}`, inBrief: true },
      ...events,
    ];
  } catch (error) {
    if (error instanceof PlanError) return undefined;
    throw error;
  }
}
