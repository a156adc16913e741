import type { Step } from "../../plan/plan.ts";
import type { StepRecord } from "../../session/events.ts";
import type { NewEvent } from "../../session/log.ts";
import { type Attempt, MAIN, stepOf, workOf } from "../../session/state.ts";
import { whyNotChecked } from "../checks/run-check.ts";
import { laneIn, type RunContext } from "../run/context.ts";
import { recordOf } from "./records.ts";

/** The first check that has yet to pass and can be run. */
export async function nextCheck(run: RunContext, attempt: Attempt): Promise<string | undefined> {
  for (const check of checksOf(run, attempt)) {
    if (!attempt.passed.has(check) && !(await whyNotChecked(run, attempt, check))) return check;
  }
  return undefined;
}

/** The step's own check. Once a parallel step is merged, also the checks that other steps passed without its changes. */
function checksOf(run: RunContext, attempt: Attempt): string[] {
  const { state } = run.log;
  const checkOf = (step: string | undefined): string | never[] => stepOf(state, step)?.check || [];
  const merged = run.workspace && run.lane !== MAIN && !workOf(state, attempt)?.inCopy;
  const others = merged ? attempt.overtakenBy.flatMap(checkOf).filter((check) => !run.checks.has(check)) : [];
  return [checkOf(attempt.step), others].flat();
}

export async function complete(run: RunContext, attempt: Attempt): Promise<undefined> {
  const step = stepOf(run.log.state, attempt.step);
  if (!step) return conclude(run, attempt, {});
  const check = step.check === undefined ? undefined : attempt.passed.get(step.check);
  const unverified = await whyUnverified(run, attempt, step);
  return conclude(run, attempt, { check, verified: !unverified, unverified });
}

async function whyUnverified(run: RunContext, attempt: Attempt, { id, check }: Step): Promise<string | undefined> {
  if (!check) return "it has no check";
  if (!attempt.passed.has(check)) return (await whyNotChecked(run, attempt, check)) ?? "its check did not run";
  return run.log.state.unreviewedChecks.has(id) ? "its check was changed with nobody looking" : undefined;
}

export function fail(run: RunContext, attempt: Attempt): Promise<undefined> {
  const { claim, failure, tries } = attempt;
  const summary =
    claim?.summary ?? `The check \`${failure?.check}\` failed ${tries === 1 ? "once" : `${tries} times`}.`;
  const unmerged =
    workOf(run.log.state, attempt)?.inCopy && run.workspace ? " Its changes are kept aside for a retry." : "";
  return conclude(run, attempt, { outcome: "failed", summary: summary + unmerged, check: failure });
}

export async function conclude(run: RunContext, attempt: Attempt, verdict: Partial<StepRecord>): Promise<undefined> {
  await run.commit((state): NewEvent[] => {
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
