import type { EventOf } from "../log.ts";
import type { Origin } from "../origin.ts";
import type { SessionState } from "../state.ts";

export function foldOrigin({ origin, view }: SessionState, event: EventOf<"origin" | "ticked">): void {
  if (event.type === "ticked") {
    foldTicked(origin, event);
    return;
  }
  const { file, authored, tick } = event;
  if (file !== undefined) origin.files.push(file);
  if (authored) Object.assign(origin, { authored, completing: true });
  if (tick === undefined) return;
  origin.tick = tick;
  // Asking again writes the ticks again, since the file may have been put back meanwhile.
  for (const { done } of origin.ticks.values())
    for (const { id, status } of view.plan?.steps ?? []) if (status === "completed") done.delete(id);
}

function foldTicked(origin: Origin, { file, seq, was, steps = [], boxless = [], aside }: EventOf<"ticked">): void {
  const ticks = origin.ticks.get(file) ?? { was: new Map(was), done: new Set(), boxless: new Set(), seq };
  origin.ticks.set(file, Object.assign(ticks, { seq, aside }));
  for (const [id, done] of steps) ticks.done[done ? "add" : "delete"](id);
  for (const id of boxless) ticks.boxless.add(id);
}
