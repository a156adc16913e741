import type { Mode } from "./events.ts";
import type { Entry } from "./log.ts";
import type { SessionState } from "./state.ts";

/** A run works in one mode, so a switch stops it. Its requests lapse, and are made again where they still matter. */
export function switchMode(state: SessionState, mode: Mode): Entry[] {
  const { view } = state;
  if (view.mode === mode) return [];
  return [
    ...(view.running || state.due ? [{ type: "halt" as const, how: "paused" as const }] : []),
    ...view.requests.map(({ id }): Entry => ({ type: "answer", request: id })),
    { type: "mode", mode },
  ];
}
