import type { StepRecord } from "../../session/events.ts";
import type { EventOf, NewEvent } from "../../session/log.ts";
import { type Attempt, scopeOf, workOf } from "../../session/state.ts";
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

type FailedTry = EventOf<"try_failed">;

/** Sends the step back to the model, which costs it a try. */
export async function failTry(
  run: RunContext,
  attempt: Attempt,
  shown: Pick<FailedTry, "reason" | "check" | "output">,
  inner: Omit<FailedTry["inner"], "lane">,
): Promise<undefined> {
  await run.commit(() =>
    laneIn(run).attempt === attempt
      ? [{ type: "try_failed", ...shown, ...scopeOf(laneIn(run)), inner: { ...inner, lane: run.lane } }]
      : [],
  );
  return undefined;
}

/** Takes back the claim that the engine made for a stuck model. */
export async function dropClaim(run: RunContext, attempt: Attempt, unproved: string): Promise<undefined> {
  const text = `The check passes, but the model did not finish, and the work is ${unproved}.`;
  const events: NewEvent[] = [
    { type: "claim_dropped", lane: run.lane },
    { type: "notice", level: "info", text, step: attempt.step },
  ];
  await run.commit(() => (laneIn(run).attempt === attempt ? events : []));
  return undefined;
}
