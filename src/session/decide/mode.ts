import type { Mode } from "../events.ts";
import type { NewEvent } from "../log.ts";
import type { SessionState } from "../state.ts";

/** A run works in one mode, so a switch stops it. Its requests are withdrawn, and are made again where they still matter. */
export function switchMode(state: SessionState, mode: Mode): NewEvent[] {
  const { view } = state;
  if (view.mode === mode) return [];
  return [
    ...halt(state, "paused"),
    ...view.requests.map(({ id }): NewEvent => ({ type: "answer", request: id })),
    { type: "mode", mode },
  ];
}

/** Stops the run. One that is due but has not begun gets its `run_ended` here, since callers wait for that event. */
export function halt({ run, due }: SessionState, how: "paused" | "interrupted"): NewEvent[] {
  if (run) return [{ type: "halt", how }];
  return due
    ? [
        { type: "halt", how },
        { type: "run_ended", outcome: how, inner: { again: false } },
      ]
    : [];
}
