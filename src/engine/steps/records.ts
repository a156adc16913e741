import { changedFiles } from "../../session/changes.ts";
import type { StepRecord } from "../../session/events.ts";
import type { Claim, NewEvent } from "../../session/log.ts";
import { type Attempt, laneOf, MAIN, type SessionState, workOf } from "../../session/state.ts";

/** The record of an attempt, unverified: the model's words, and what really changed. */
export function recordOf(state: SessionState, attempt: Attempt, claim: Claim): StepRecord {
  const work = workOf(state, attempt);
  const files = changedFiles(work?.changes ?? []);
  const outside = [...new Set(work?.outside)];
  return {
    step: attempt.step,
    ...claim,
    files,
    outside,
    verified: false,
    ...(work?.commit && { commit: work.commit }),
  };
}

/** A record for work without a plan that ends with no `finish`, provided that it left a trace. */
export function recordOfTask(state: SessionState, summary: string): NewEvent[] {
  const { attempt } = laneOf(state, MAIN);
  if (!attempt || attempt.step || !workOf(state, attempt)) return [];
  return [{ type: "record", record: recordOf(state, attempt, { outcome: "completed", summary }) }];
}
