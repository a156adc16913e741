import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { type Attempt, type Lane, workOf } from "../../session/state.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { whyNotChecked } from "../checks/run-check.ts";
import { whyNoCopiesFor } from "../checks/subject.ts";
import { guideStuckModel } from "../guided/choice.ts";
import { timesRepeated } from "../moves/repeats.ts";
import { laneIn, type RunContext, type Stop, stopBecause } from "../run/context.ts";
import { ownCheck } from "./complete.ts";
import { fallBack, mayFallBack } from "./fallback.ts";

// When a model is stuck, and what is tried before the run stops for it.

const MOST_STRIKES = 4;
const MOST_REPEATS = 5;
const UNFINISHED = "The model got stuck before it called finish. The check passes, and fails without these changes.";

export interface Stuck {
  /** What the model did, to follow "The model". */
  what: Words;
  stop: Stop;
}

export function howStuck(lane: Lane): Stuck | undefined {
  if (lane.strikes >= MOST_STRIKES) {
    const what = say("stuck_unusable", { count: MOST_STRIKES });
    const reason = say("stuck_failed", { what });
    return { what, stop: stopBecause("failed", reason) };
  }
  if (timesRepeated(lane) < MOST_REPEATS) return undefined;
  const what = say("stuck_repeating", { tool: lane.recent.at(-1)?.call.tool ?? "", count: MOST_REPEATS });
  return { what, stop: stopBecause("paused", say("stuck_paused", { what })) };
}

/** Takes the first way out that is still open. Each one stores an event, and the move loop goes on from the log. */
export async function whenStuck(run: RunContext, stuck: Stuck): Promise<Stop | undefined> {
  const { attempt } = laneIn(run);
  if (!attempt || run.log.state.view.mode !== "agent") return stuck.stop;
  if (await mayBeProved(run, attempt)) return presumeDone(run, attempt, stuck);
  if (await guideStuckModel(run)) return undefined;
  if (mayFallBack(run, attempt)) return fallBack(run, attempt, say("stuck", { what: stuck.what }));
  return stuck.stop;
}

async function mayBeProved(run: RunContext, attempt: Attempt): Promise<boolean> {
  const { state } = run.log;
  const check = ownCheck(state, attempt);
  if (!check || attempt.presumedAt === attempt.moves || !workOf(state, attempt)?.changes.length) return false;
  return !(await whyNoCopiesFor(run, check)) && !(await whyNotChecked(run, attempt, check));
}

/** Claims the work in the model's place. Such a claim costs no try, and stands only if the work is proved. */
async function presumeDone(run: RunContext, attempt: Attempt, { what }: Stuck): Promise<undefined> {
  const text = say("stuck_checking", { what });
  const events: NewEvent[] = [
    notice("info", text, attempt.step),
    { type: "claimed", lane: run.lane, claim: { outcome: "completed", summary: UNFINISHED }, presumed: true },
  ];
  await run.commit(() => (laneIn(run).attempt === attempt ? events : []));
  return undefined;
}
