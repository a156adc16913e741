import { estimateTokens } from "../../text/tokens.ts";
import type { EventOf } from "../log.ts";
import type { Message } from "../message.ts";
import { hashIn, seenAs } from "../seen.ts";
import { type Lane, laneOf, type SessionState } from "../state.ts";
import { addEffects, workAt } from "./work.ts";

type LaneEvent = EventOf<"conversation_started" | "told" | "note" | "move" | "call_started" | "call_ended">;

const RECENT_CALLS = 16;

/** The events that make up a conversation. */
export function foldLane(state: SessionState, event: LaneEvent): void {
  const lane = laneOf(state, "lane" in event ? event.lane : event.inner.lane);
  switch (event.type) {
    case "conversation_started": {
      const { id, mode, fingerprint, recall, rules = "", overhead, background } = event;
      const tokens = overhead + estimateTokens(background ?? "");
      const guidance = new Set(event.guidance);
      lane.conversation = {
        id,
        mode,
        fingerprint,
        recall,
        background,
        rules,
        messages: [],
        tokens,
        moves: 0,
        guidance,
      };
      lane.handover = undefined;
      forgetContents(state, lane);
      deliver(state, lane, { role: "user", text: event.brief, images: event.images });
      break;
    }
    case "told":
      deliver(state, lane, { role: "user", text: event.text, images: event.images });
      for (const key of event.guidance ?? []) lane.conversation?.guidance.add(key);
      break;
    case "note":
      lane.inbox.push({ text: event.text, inBrief: event.inBrief ?? false });
      if (event.strike) lane.strikes++;
      break;
    case "move":
      foldMove(state, lane, event);
      break;
    case "call_started": {
      const pending = lane.calls.find(({ call }) => call.id === event.call);
      if (pending) pending.started = { mark: event.inner.mark };
      if (event.inner.outside) workAt(state, event).outside.push(event.inner.outside);
      break;
    }
    case "call_ended":
      foldResult(state, lane, event);
      break;
  }
}

/** A new conversation has no file's text but that of the latest message's attachments. */
function forgetContents({ dialogue }: SessionState, { seen }: Lane): void {
  const attached = new Set(dialogue.findLast(({ role }) => role === "user")?.paths);
  for (const [path, was] of seen) if (!attached.has(path)) seen.set(path, seenAs(hashIn(was), 0));
}

function append(lane: Lane, message: Message): void {
  if (!lane.conversation) return;
  const calls = message.role === "assistant" ? message.calls.map((call) => call.input).join("") : "";
  lane.conversation.messages.push(message);
  lane.conversation.tokens += estimateTokens(
    message.text + calls,
    message.role === "assistant" ? 0 : message.images?.length,
  );
}

function deliver(state: SessionState, lane: Lane, message: Message): void {
  append(lane, message);
  lane.inbox = [];
  state.unread = false;
  state.unsent = [];
}

function foldMove(state: SessionState, lane: Lane, event: EventOf<"move">): void {
  const { text, usage, conversation, step, attempt, inner } = event;
  if (inner.handover !== undefined) {
    lane.handover = inner.handover;
    return;
  }
  if (lane.conversation) {
    lane.conversation.tokens = Math.max(lane.conversation.tokens, usage.input);
    lane.conversation.moves++;
  }
  if (lane.attempt && lane.attempt.id === attempt) lane.attempt.moves++;
  // Providers refuse an empty message in the history.
  if (text.trim() || inner.calls.length > 0)
    append(lane, { role: "assistant", text, calls: inner.calls, raw: inner.raw });
  if (text.trim() && inner.calls.length === 0 && !step) state.dialogue.push({ role: "assistant", text });
  lane.answered = [];
  lane.calls = event.calls.flatMap((call, index) => {
    const sent = inner.calls[index];
    return sent ? [{ call, sent, scope: { conversation, step, attempt }, truncated: inner.truncated ?? false }] : [];
  });
}

function foldResult(state: SessionState, lane: Lane, event: EventOf<"call_ended">): void {
  const { ok, output, inner } = event;
  const pending = lane.calls.find(({ call }) => call.id === event.call);
  if (inner.effects) addEffects(state, lane, event, inner.effects);
  if (!pending) return;
  lane.calls = lane.calls.filter((other) => other !== pending);
  append(lane, { role: "tool", id: pending.sent.id, name: pending.sent.name, ok, text: output, images: inner.images });
  if (inner.strike) lane.strikes++;
  else if (lane.answered.length === 0) lane.strikes = 0;
  lane.answered.push({ tool: pending.call.tool, ok });
  if (ok && pending.ranWith) {
    const paths = event.files.map(({ path }) => path);
    lane.afterCall = { ...pending.call, args: pending.ranWith, output, paths, attempt: event.attempt };
  }
  const earlier = event.files.length > 0 ? [] : lane.recent.slice(1 - RECENT_CALLS);
  lane.recent = [...earlier, { call: pending.call, ok, output }];
  for (const [path, hash] of Object.entries(inner.seen ?? {})) lane.seen.set(path, hash);
  for (const key of inner.guidance ?? []) lane.conversation?.guidance.add(key);
}
