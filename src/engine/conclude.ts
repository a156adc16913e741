import type { StepRecord } from "../session/events.ts";
import type { Entry } from "../session/log.ts";
import { type Attempt, MAIN, stepOf, workOf } from "../session/state.ts";
import { whyNotChecked } from "./check.ts";
import { recordOf } from "./records.ts";
import { laneIn, type Run } from "./run.ts";

/** The step's own check. Once a branch is merged, also those of the steps that were proved without its changes. */
export async function nextCheck(run: Run, attempt: Attempt): Promise<string | undefined> {
  const { state } = run.journal;
  const merged = run.lane !== MAIN && !workOf(state, attempt)?.inBranch;
  for (const id of [attempt.step, ...(merged && run.workspace ? attempt.overtakenBy : [])]) {
    const check = stepOf(state, id)?.check;
    const foreign = id !== attempt.step && check !== undefined && run.checks.has(check);
    if (check && !foreign && !attempt.passed.has(check) && !(await whyNotChecked(run, attempt, check))) return check;
  }
  return undefined;
}

export async function complete(run: Run, attempt: Attempt): Promise<undefined> {
  const { state } = run.journal;
  const step = stepOf(state, attempt.step);
  const check = step?.check === undefined ? undefined : attempt.passed.get(step.check);
  let unverified: string | undefined;
  if (step && !check) unverified = (step.check && (await whyNotChecked(run, attempt, step.check))) || "it has no check";
  else if (step && state.unvouched.has(step.id)) unverified = "its check was changed with nobody looking";
  const verified = step !== undefined && !unverified;
  return conclude(run, attempt, { check, verified, unverified });
}

export function fail(run: Run, attempt: Attempt): Promise<undefined> {
  const { claim, failure, tries } = attempt;
  const summary =
    claim?.summary ?? `The check \`${failure?.check}\` failed ${tries === 1 ? "once" : `${tries} times`}.`;
  const unmerged =
    workOf(run.journal.state, attempt)?.inBranch && run.workspace ? " Its changes are kept aside for a retry." : "";
  return conclude(run, attempt, { outcome: "failed", summary: summary + unmerged, check: failure });
}

export async function conclude(run: Run, attempt: Attempt, verdict: Partial<StepRecord>): Promise<undefined> {
  await run.commit((state): Entry[] => {
    if (laneIn(run).attempt !== attempt) return [];
    const record = { ...recordOf(state, attempt, attempt.claim ?? { outcome: "failed", summary: "" }), ...verdict };
    if (attempt.step) return [{ type: "record", record }];
    const ended =
      record.outcome === "failed"
        ? { outcome: record.outcome, reason: record.summary }
        : { outcome: "completed" as const };
    return [
      { type: "record", record },
      { type: "turn_ended", ...ended },
    ];
  });
  return undefined;
}
