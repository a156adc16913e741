import type { StepRecord } from "../../session/events.ts";
import type { EventOf, NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { type Attempt, scopeOf, workOf } from "../../session/state.ts";
import { say, sentences, type Words, worded, wordsIn } from "../../text/messages/index.ts";
import { laneIn, type RunContext } from "../run/context.ts";
import { endedBy } from "./fallback.ts";
import { recordOf } from "./records.ts";

/** Why an attempt that the model gave up, or that is out of tries, has failed. */
export function whyFailed({ claim, failure, rejection, tries }: Attempt): Words {
  const times = tries === 1 ? say("once") : say("times", { count: tries });
  if (claim) return claim.summary;
  if (rejection) return say("sent_back", { times, why: wordsIn(rejection, "reason") });
  return say("check_failed", { check: failure?.check ?? "", times });
}

export function fail(run: RunContext, attempt: Attempt): Promise<undefined> {
  const { failure, rejection } = attempt;
  const unmerged = workOf(run.log.state, attempt)?.inCopy && run.workspace && say("kept_aside");
  return conclude(run, attempt, {
    outcome: "failed",
    ...worded("summary", sentences(whyFailed(attempt), unmerged)),
    check: failure,
    ...rejection?.findings,
  });
}

export async function conclude(run: RunContext, attempt: Attempt, verdict: Partial<StepRecord>): Promise<undefined> {
  await run.commit((state): NewEvent[] => {
    if (laneIn(run).attempt !== attempt) return [];
    const claim = attempt.claim ?? { outcome: "failed", summary: "" };
    const record = { ...recordOf(state, attempt, claim), ...endedBy(run, attempt), ...verdict };
    if (attempt.step) return [{ type: "record", record }];
    const ended =
      record.outcome === "failed"
        ? { outcome: record.outcome, ...worded("reason", wordsIn(record, "summary")) }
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
  shown: Pick<FailedTry, "reason" | "reasonCoded" | "check" | "output">,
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
export async function dropClaim(run: RunContext, attempt: Attempt, unproved: Words): Promise<undefined> {
  const text = say("claim_dropped", { standing: unproved });
  const events: NewEvent[] = [{ type: "claim_dropped", lane: run.lane }, notice("info", text, attempt.step)];
  await run.commit(() => (laneIn(run).attempt === attempt ? events : []));
  return undefined;
}
