import type { Need } from "../../session/events.ts";
import type { Entry } from "../../session/log.ts";
import { MAIN, type SessionState } from "../../session/state.ts";

/** These come before a run's work, whatever its lanes were waiting for. */
const BEFORE_WORK: Need["kind"][] = ["trust", "download"];

/**
 * The entries, after the withdrawal of the requests that they overtake. A lane waits for one thing at a time, so once
 * it moves on, what it asked has been settled some other way: by `--allow`, by `--yes`, or by an edit of the plan.
 */
export function withLapses(state: SessionState, entries: Entry[]): Entry[] {
  if (state.view.requests.length === 0) return entries;
  const withdrawn = new Set(entries.flatMap((entry) => (entry.type === "answer" ? entry.request : [])));
  const lapsed = [...state.asked.values()].filter(
    ({ id, lane, need, answer }) =>
      !answer && !withdrawn.has(id) && entries.some((entry) => overtakes(state, entry, lane, need)),
  );
  return [...lapsed.map(({ id }): Entry => ({ type: "answer", request: id })), ...entries];
}

/** Withdraws the open requests of a kind, once the run has got past the point where it makes them. */
export function lapse({ view }: SessionState, kind: Need["kind"]): Entry[] {
  return view.requests.filter((request) => request.kind === kind).map(({ id }) => ({ type: "answer", request: id }));
}

function overtakes(state: SessionState, entry: Entry, lane: string, need: Need): boolean {
  switch (entry.type) {
    case "request":
      return BEFORE_WORK.includes(entry.request.kind) ? entry.request.kind === need.kind : entry.inner.lane === lane;
    case "move":
    case "call_started":
    case "call_ended":
    case "check_started":
      return entry.inner.lane === lane;
    case "record":
      return entry.record.step ? state.lanes.get(lane)?.attempt?.step === entry.record.step : lane === MAIN;
    default:
      return false;
  }
}
