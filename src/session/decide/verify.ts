import { findStep } from "../../plan/steps.ts";
import { refuse } from "../../text/errors.ts";
import { say, worded, wordsIn } from "../../text/messages/index.ts";
import type { StepRecord } from "../events.ts";
import type { NewEvent } from "../log.ts";
import { testsToAccept, withPassedCheck } from "../marks.ts";
import type { SessionState } from "../state.ts";
import type { CommandContext } from "./context.ts";
import { requirePlan, wake } from "./plan.ts";

/** Asks for a run that only verifies. For `outdated` marks, there is none where the sender found them all up to date. */
export function decideVerify(state: SessionState, outdated: boolean | undefined, given: CommandContext): NewEvent[] {
  const { steps } = requirePlan(state);
  if (state.run || state.due) refuse(say("pause_before_verify"));
  const request = wake(state, {}, given);
  if (outdated) return given.marksOutdated ? [{ ...request, verify: "outdated" }] : [];
  const completed = steps.filter(({ status }) => status === "completed");
  if (completed.length === 0) refuse(say("nothing_completed"));
  if (!completed.some(({ check }) => check) && !request.course?.check && !state.parameters.check)
    refuse(say("nothing_checked"));
  return [{ ...request, verify: "all" }];
}

export function decideAcceptTests(state: SessionState, name: string | undefined): NewEvent[] {
  const step = name === undefined ? undefined : findStep(requirePlan(state), name).id;
  const records = testsToAccept(state.view.records).filter((record) => !step || record.step === step);
  if (records.length === 0) refuse(step ? say("no_tests_in_step", { step }) : say("no_tests_to_accept"));
  return records.map((record) => ({ type: "record_changed", why: "tests_accepted", record: accepted(state, record) }));
}

/** Accepting takes away the objection. It does not make up for a check that has failed since. */
function accepted(state: SessionState, { objection, objectionCoded, ...record }: StepRecord): StepRecord {
  const next = { ...record, testsAccepted: true };
  if (!objection || record.unverified !== objection) return next;
  return {
    ...withPassedCheck(state, next, record.check),
    ...(record.notRechecked && worded("notRechecked", wordsIn(record, "notRechecked"))),
  };
}
