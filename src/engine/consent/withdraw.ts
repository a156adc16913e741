import type { RequestBody } from "../../session/events.ts";
import type { NewEvent } from "../../session/log.ts";
import { MAIN, type SessionState } from "../../session/state.ts";

/** These are asked at a run's start, and do not mean that a lane has moved on. */
const BEFORE_WORK: RequestBody["kind"][] = ["trust", "download"];

/**
 * Puts before the events a withdrawal of each request that they make pointless.
 * A lane waits for one thing at a time, so once
 * it moves on, what it asked has been settled some other way: by `--allow`, by `--yes`, or by an edit of the plan.
 */
export function withWithdrawals(state: SessionState, events: NewEvent[]): NewEvent[] {
  if (state.view.requests.length === 0) return events;
  const withdrawn = new Set(events.flatMap((event) => (event.type === "answer" ? event.request : [])));
  const overtaken = [...state.requests.values()].filter(
    ({ id, lane, body, answer }) =>
      !answer && !withdrawn.has(id) && events.some((event) => overtakes(state, event, lane, body)),
  );
  return [...overtaken.map(({ id }): NewEvent => ({ type: "answer", request: id })), ...events];
}

/** Withdraws the open requests of a kind, once the run has got past the point where it makes them. */
export function withdrawRequests({ view }: SessionState, kind: RequestBody["kind"]): NewEvent[] {
  return view.requests.filter((request) => request.kind === kind).map(({ id }) => ({ type: "answer", request: id }));
}

function overtakes(state: SessionState, event: NewEvent, lane: string, body: RequestBody): boolean {
  switch (event.type) {
    case "request":
      return BEFORE_WORK.includes(event.request.kind) ? event.request.kind === body.kind : event.inner.lane === lane;
    case "move":
    case "call_started":
    case "call_ended":
    case "check_started":
      return event.inner.lane === lane;
    case "record":
      return event.record.step ? state.lanes.get(lane)?.attempt?.step === event.record.step : lane === MAIN;
    default:
      return false;
  }
}
