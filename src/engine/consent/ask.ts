import type { Answer, RequestBody } from "../../session/events.ts";
import { describeRequest } from "../../session/requests.ts";
import type { SessionState } from "../../session/state.ts";
import { halted, laneIn, type RunControl, type Stop } from "../run/context.ts";

const WITHDRAWN = "withdrawn";

/**
 * An answer; or why the run stops without one; or `WITHDRAWN`, where the request no longer matters, as when its step
 * was skipped. The caller then looks at the state again.
 */
export type Reply = Answer | Stop | typeof WITHDRAWN;

/**
 * A person's answer. The request is stored under `key`, so any later run finds it, or its answer, and never asks twice.
 * With nobody there, the run stops as waiting.
 */
export async function askPerson(run: RunControl, key: string, body: RequestBody): Promise<Reply> {
  const { log } = run;
  const { attempt } = laneIn(run);
  const isOpen = ({ requests }: SessionState): boolean => requests.has(key) && !requests.get(key)?.answer;
  await run.commit((state) => {
    if (state.requests.has(key) || state.halt || laneIn(run).attempt !== attempt) return [];
    const request = { ...body, id: run.newId(), step: state.view.mode === "agent" ? attempt?.step : undefined };
    return [{ type: "request", request, inner: { key, lane: run.lane } }];
  });
  if (run.attended) await log.until((state) => !isOpen(state) || state.halt !== undefined, run.signal);
  const answer = log.state.requests.get(key)?.answer;
  if (answer) return answer;
  return halted(run) ?? (isOpen(log.state) && !run.signal.aborted ? waitingFor(body) : WITHDRAWN);
}

function waitingFor(body: RequestBody): Stop {
  return { outcome: "waiting", reason: describeRequest(body).question };
}

export function isAnswer(reply: Reply): reply is Answer {
  return reply !== WITHDRAWN && "approved" in reply;
}

/** What a caller returns where it got no answer. */
export function stopOf(reply: Stop | typeof WITHDRAWN): Stop | undefined {
  return reply === WITHDRAWN ? undefined : reply;
}
