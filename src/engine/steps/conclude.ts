import type { StepRecord } from "../../session/events.ts";
import type { NewEvent } from "../../session/log.ts";
import { type Attempt, workOf } from "../../session/state.ts";
import { laneIn, type RunContext } from "../run/context.ts";
import { recordOf } from "./records.ts";

export function fail(run: RunContext, attempt: Attempt): Promise<undefined> {
  const { claim, failure, rejection, tries } = attempt;
  const times = tries === 1 ? "once" : `${tries} times`;
  const summary =
    claim?.summary ??
    (rejection ? `It was sent back ${times}. ${rejection.reason}` : `The check \`${failure?.check}\` failed ${times}.`);
  const unmerged =
    workOf(run.log.state, attempt)?.inCopy && run.workspace ? " Its changes are kept aside for a retry." : "";
  return conclude(run, attempt, {
    outcome: "failed",
    summary: summary + unmerged,
    check: failure,
    ...rejection?.findings,
  });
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
