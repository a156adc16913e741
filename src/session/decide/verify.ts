import { findStep } from "../../plan/steps.ts";
import { refuse } from "../../text/errors.ts";
import type { StepRecord } from "../events.ts";
import type { NewEvent } from "../log.ts";
import { testsToAccept, withPassedCheck } from "../marks.ts";
import type { SessionState } from "../state.ts";
import type { CommandContext } from "./context.ts";
import { requirePlan, wake } from "./plan.ts";

/** Asks for a run that only verifies. For `outdated` marks, there is none where the sender found them all up to date. */
export function decideVerify(state: SessionState, outdated: boolean | undefined, given: CommandContext): NewEvent[] {
  const { steps } = requirePlan(state);
  if (state.run || state.due) refuse("The checks cannot be run again while the session runs. Pause it first.");
  const request = wake(state, {}, given);
  if (outdated) return given.marksOutdated ? [{ ...request, verify: "outdated" }] : [];
  const completed = steps.filter(({ status }) => status === "completed");
  if (completed.length === 0) refuse("No step of the plan is completed, so there is nothing to verify.");
  if (!completed.some(({ check }) => check) && !request.course?.check && !state.parameters.check)
    refuse("No completed step has a check, so there is nothing to verify.");
  return [{ ...request, verify: "all" }];
}

export function decideAcceptTests(state: SessionState, name: string | undefined): NewEvent[] {
  const step = name === undefined ? undefined : findStep(requirePlan(state), name).id;
  const records = testsToAccept(state.view.records).filter((record) => !step || record.step === step);
  if (records.length === 0) refuse(`${step ? `Step ${step} has` : "There are"} no changed tests to accept.`);
  return records.map((record) => ({ type: "record_changed", why: "tests_accepted", record: accepted(state, record) }));
}

/** Accepting takes away the objection. It does not make up for a check that has failed since. */
function accepted(state: SessionState, { objection, ...record }: StepRecord): StepRecord {
  const next = { ...record, testsAccepted: true };
  if (!objection || record.unverified !== objection) return next;
  return { ...withPassedCheck(state, next, record.check), notRechecked: record.notRechecked };
}
