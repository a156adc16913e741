import { imagesOf, withAttachments } from "../brief/descriptions.ts";
import type { EventOf } from "../log.ts";
import { laneOf, MAIN, type SessionState } from "../state.ts";

export function foldMessage(state: SessionState, event: EventOf<"message">): void {
  const { attached, seen } = event.inner;
  const text = event.step ? `About step ${event.step}: ${event.text}` : event.text;
  state.dialogue.push({ role: "user", text, attachments: attached });
  const { plan, mode } = state.view;
  if (mode !== "chat" && (!plan || plan.status === "completed")) state.task ??= event.text;
  const midStep = mode === "agent" && laneOf(state, MAIN).attempt?.step !== undefined;
  for (const lane of state.lanes.values()) {
    const said = midStep || lane.id !== MAIN ? `The user says: ${text}` : text;
    lane.inbox.push({ text: withAttachments(said, attached), images: imagesOf(attached), inBrief: true });
    lane.recent = [];
    for (const [path, hash] of Object.entries(seen)) lane.seen.set(path, hash);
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
  if (request.kind !== "question") return;
  const options = request.options?.map((option, index) => `\n${index + 1}. ${option}`).join("") ?? "";
  state.dialogue.push({ role: "assistant", text: request.question + options });
}

export function foldAnswer(state: SessionState, { request: id, answer }: EventOf<"answer">): void {
  const [key, asked] = [...state.requests].findLast(([, entry]) => entry.id === id) ?? [];
  if (key === undefined || !asked) return;
  if (!answer) {
    state.requests.delete(key);
    return;
  }
  asked.answer = answer;
  const { body } = asked;
  if (answer.approved && body.kind === "host") state.approved.hosts.add(body.host);
  if (answer.approved && body.kind === "secret") state.approved.secrets.add(body.path);
  if (!answer.text) return;
  state.dialogue.push({ role: "user", text: answer.text });
  // The answer to a question is its call's result.
  if (body.kind !== "question")
    laneOf(state, asked.lane).inbox.push({ text: `The user says: ${answer.text}`, inBrief: true });
}
