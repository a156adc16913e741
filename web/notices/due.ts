import type { Outcome } from "../../src/session/events.ts";
import type { SessionSummary } from "../../src/session/summary.ts";

export function isWorking({ running, waiting }: SessionSummary): boolean {
  return running && !waiting;
}

/** The sessions that were seen at work and have stopped since. So nothing from before the page loaded is among them. */
export function stoppedSince(before: SessionSummary[], now: SessionSummary[]): [SessionSummary, Outcome][] {
  const worked = new Set(before.filter(isWorking).map(({ id }) => id));
  return now
    .filter((session) => worked.has(session.id) && !isWorking(session))
    .map((session) => [session, session.waiting ? "waiting" : (session.outcome ?? "interrupted")]);
}
