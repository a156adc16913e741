import type { EventOf, LogEvent } from "../log.ts";
import { laneOf, MAIN, type SessionState } from "../state.ts";

export function foldMessage(state: SessionState, event: EventOf<"message">): void {
  const { plan, mode } = state.view;
  if (mode !== "chat" && (!plan || plan.status === "completed")) state.task ??= event.text;
  for (const lane of state.lanes.values()) {
    lane.recent = [];
    for (const [path, hash] of Object.entries(event.inner.seen)) lane.seen.set(path, hash);
  }
  state.unread = true;
  openTurn(state);
}

export function openTurn(state: SessionState): void {
  state.turnOpen = true;
  state.turnUnfinished = false;
  state.verdict = undefined;
}

/** A change of mode closes the turn, so that nothing runs in the new mode until the user asks for it. */
export function foldMode(state: SessionState): void {
  state.turnUnfinished ||= state.turnOpen || state.verdict?.outcome === "waiting";
  state.turnOpen = false;
  state.verdict = undefined;
  state.parameters.apply = false;
}

/** Whether the session has moved on, so that an unfinished turn is no longer what `resume` means. */
export function supersedesTurn(event: LogEvent): boolean {
  if (event.type === "plan") return event.fresh;
  return ["plan_started", "plan_deleted", "record", "undone"].includes(event.type);
}

export function foldTurnEnd(state: SessionState, { outcome, reason, reasonCoded, final }: EventOf<"turn_ended">): void {
  if (final) state.unread = false;
  if (outcome === "planned") state.origin.completing = false;
  state.turnUnfinished = outcome === "failed";
  Object.assign(state, { turnOpen: state.unread, verdict: { outcome, reason, ...(reasonCoded && { reasonCoded }) } });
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
  if (body.kind === "outside" && body.sockets) state.approved.sockets = answer.approved;
  if (answer.approved && body.kind === "host") state.approved.hosts.add(body.host);
  if (answer.approved && body.kind === "secret") state.approved.secrets.add(body.path);
}
