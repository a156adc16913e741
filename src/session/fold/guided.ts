import type { EventOf, LogEvent } from "../log.ts";
import { type Lane, laneOf, type SessionState } from "../state.ts";

/** Keeps track of how far a guided try has come. */
export function foldGuided(state: SessionState, event: LogEvent): void {
  switch (event.type) {
    case "plan_started":
      state.dialogueAtStart = state.dialogue.length;
      break;
    case "guided_started": {
      const lane = laneOf(state, event.lane);
      if (lane.attempt) lane.attempt.guided = { model: event.model, done: [], refusals: [], asked: [] };
      Object.assign(lane, { strikes: 0, recent: [] });
      break;
    }
    case "move":
      foldMove(laneOf(state, event.inner.lane), event);
      break;
    case "call_ended":
      foldResult(laneOf(state, event.inner.lane), event);
      break;
    case "claimed": {
      const { guided } = laneOf(state, event.lane).attempt ?? {};
      if (guided) Object.assign(guided, { done: [], refusals: [] });
      break;
    }
  }
}

function foldMove(lane: Lane, { attempt, calls: [call], inner }: EventOf<"move">): void {
  const guided = lane.attempt?.id === attempt ? lane.attempt?.guided : undefined;
  if (!guided || !inner.guided) return;
  const { path, seen, refusal, asked } = inner.guided;
  // Guided steps count their own refusals, and never count as stuck.
  Object.assign(lane, { strikes: 0, recent: [] });
  if (seen) lane.seen.set(path, seen);
  if (asked) guided.asked.push(path);
  if (call) guided.pending = { call: call.id, path };
  else if (refusal) guided.refusals.push(refusal);
  else if (!asked) Object.assign(guided, { done: [...guided.done, path], refusals: [] });
}

function foldResult({ attempt }: Lane, { call, ok, output }: EventOf<"call_ended">): void {
  const guided = attempt?.guided;
  if (guided?.pending?.call !== call) return;
  if (ok) Object.assign(guided, { done: [...guided.done, guided.pending.path], refusals: [] });
  else guided.refusals.push({ kind: "call", why: output });
  guided.pending = undefined;
}
