import { type Fault, isPassing, isUnreachable } from "./fault.ts";

const FIRST_WAIT = 750;
const LONGEST_BACK_OFF = 30_000;
/** Where a server asks for more than this, the run stops and says when to resume. */
const LONGEST_WAIT = 120_000;

/** The milliseconds to wait before another try, after `failures` earlier ones; `undefined` where there is to be none. */
export function waitBeforeRetry(fault: Fault, failures: number, retries: number): number | undefined {
  if (failures >= retries) return undefined;
  if (isUnreachable(fault)) return failures === 0 ? 200 : undefined;
  // Each stall has already cost minutes.
  if (!isPassing(fault) || (fault.code === "STALLED" && failures >= 2)) return undefined;
  if (fault.wait !== undefined) return fault.wait > LONGEST_WAIT ? undefined : fault.wait * (1 + Math.random() / 10);
  return Math.min(LONGEST_BACK_OFF, FIRST_WAIT * 2 ** failures) * (0.85 + Math.random() * 0.3);
}
