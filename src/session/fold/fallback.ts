import type { EventOf } from "../log.ts";
import { laneOf, type SessionState, workKey } from "../state.ts";
import { forgetSeen, workAt } from "./work.ts";

/** The events by which failed work passes to the fallback model. */
export function foldFallback(
  state: SessionState,
  event: EventOf<"fallback_started" | "put_back" | "fallback_model">,
): void {
  if (event.type === "fallback_model") state.fallbackModel = event.model;
  else if (event.type === "fallback_started") workAt(state, event).fallback = { ...event.fallback, puttingBack: true };
  else putBack(state, event);
}

/** The changes that were put back are no longer the work's, so undo, proof and commits see only what follows. */
function putBack(state: SessionState, { work: key, lane: id, kept, task }: EventOf<"put_back">): void {
  const work = state.work.get(key);
  if (!work?.fallback) return;
  const { settled = 0 } = work;
  const failed = work.changes.slice(settled);
  const stays = ({ path }: { path: string }): boolean => kept.includes(path);
  work.changes = [...work.changes.slice(0, settled), ...failed.filter(stays)];
  work.beyond = work.beyond.filter(stays);
  work.fallback.puttingBack = false;
  forgetSeen(state, failed);

  const lane = laneOf(state, id);
  Object.assign(lane, { conversation: undefined, handover: undefined, recent: [], strikes: 0 });
  lane.inbox = lane.inbox.filter((note) => note.inBrief);
  if (task === undefined) return;
  // Work with no step is kept under its attempt.
  work.since ??= lane.attempt?.since;
  state.work.delete(key);
  work.key = workKey({ attempt: task });
  state.work.set(work.key, work);
}
