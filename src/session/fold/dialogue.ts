import type { EventOf } from "../log.ts";
import { laneOf, MAIN, type SessionState } from "../state.ts";

export function foldMessage(state: SessionState, event: EventOf<"message">): void {
  const { plan, mode } = state.view;
  if (mode !== "chat" && (!plan || plan.status === "completed")) state.task ??= event.text;
  for (const lane of state.lanes.values()) {
    lane.recent = [];
    for (const [path, hash] of Object.entries(event.inner.seen)) lane.seen.set(path, hash);
  }
  Object.assign(state, { turnOpen: true, unread: true, verdict: undefined });
}

export function foldTurnEnd(state: SessionState, { outcome, reason, final }: EventOf<"turn_ended">): void {
  if (final) state.unread = false;
  Object.assign(state, { turnOpen: state.unread, verdict: { outcome, reason } });
  if (state.view.mode !== "agent" || outcome === "waiting") return;
  state.task = undefined;
  const main = laneOf(state, MAIN);
  if (!main.attempt?.step) main.attempt = undefined;
}

export function foldRequest(state: SessionState, { request, inner }: EventOf<"request">): void {
  state.requests.set(inner.key, { id: request.id, lane: inner.lane, body: request });
}

export function foldAnswer(state: SessionState, { request: id, answer }: EventOf<"answer">): void {
  const [key, request] = [...state.requests].findLast(([, other]) => other.id === id) ?? [];
  if (key === undefined || !request) return;
  if (!answer) {
    state.requests.delete(key);
    return;
  }
  request.answer = answer;
  const { body } = request;
  if (answer.approved && body.kind === "host") state.approved.hosts.add(body.host);
  if (answer.approved && body.kind === "secret") state.approved.secrets.add(body.path);
}
