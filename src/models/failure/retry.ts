import { type FailureDetails, isTransient, isUnreachable } from "./details.ts";

const FIRST_WAIT = 750;
const LONGEST_BACK_OFF = 30_000;
/** Where a server asks for more than this, the run stops and says when to resume. */
const LONGEST_WAIT = 120_000;

/** The milliseconds to wait before the next try, after `failures` earlier ones, or `undefined` to give up. */
export function waitBeforeRetry(details: FailureDetails, failures: number, retries: number): number | undefined {
  if (failures >= retries) return undefined;
  if (isUnreachable(details)) return failures === 0 ? 200 : undefined;
  // Each stall has already cost minutes.
  if (!isTransient(details) || (details.code === "STALLED" && failures >= 2)) return undefined;
  if (details.wait !== undefined)
    return details.wait > LONGEST_WAIT ? undefined : details.wait * (1 + Math.random() / 10);
  return Math.min(LONGEST_BACK_OFF, FIRST_WAIT * 2 ** failures) * (0.85 + Math.random() * 0.3);
}
