import type { Step } from "../plan/plan.ts";
import { say, worded, wordsIn } from "../text/messages/index.ts";
import type { CheckResult, StepRecord } from "./events.ts";
import { recordOfStep, type SessionState } from "./state.ts";

// When a finished step counts as verified.

export const UNREVIEWED = say("check_unreviewed");

/** The step's record. One that was ticked in a plan file has none, and gets a blank one. */
export function recordOrBlank(state: SessionState, { id, done = "" }: Step): StepRecord {
  const blank = { files: [], outside: [], verified: false, ...worded("unverified", say("ticked_in_file")) };
  return recordOfStep(state, id) ?? { step: id, outcome: "completed", summary: done, ...blank };
}

/** The record once its check has passed. That verifies the step, unless its tests or its check are in doubt. */
export function withPassedCheck(state: SessionState, record: StepRecord, check: CheckResult | undefined): StepRecord {
  const { unverified: _, unverifiedCoded, brokenBy, notRechecked, notRecheckedCoded, ...kept } = record;
  const unverified =
    wordsIn(record, "objection") || (state.unreviewedChecks.has(record.step ?? "") ? UNREVIEWED : undefined);
  return { ...kept, check, verified: !unverified, ...(unverified && worded("unverified", unverified)) };
}

/** Whether a passing check would give back a mark that the step once had. */
export function hasLostMark(state: SessionState, record: StepRecord | undefined): boolean {
  if (record?.outcome !== "completed" || !record.check) return false;
  return withPassedCheck(state, record, record.check).unverified !== record.unverified;
}

/** The records whose changed tests a person can accept. Of work with no plan, only the latest counts. */
export function testsToAccept(records: StepRecord[]): StepRecord[] {
  const latestTask = records.findLast(({ step }) => !step);
  return records.filter(
    (record) => (record.step || record === latestTask) && record.changedTests?.length && !record.testsAccepted,
  );
}
