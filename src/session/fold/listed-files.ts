import { estimateTokens } from "../../text/tokens.ts";
import type { EventOf } from "../log.ts";
import { laneOf, type SessionState } from "../state.ts";

/** A step's first files join the message that starts it, which has yet to be sent. Later ones are a message of their own. */
export function foldListedFiles(state: SessionState, event: EventOf<"files_sent">): void {
  const { conversation, attempt, seen } = laneOf(state, event.lane);
  if (!conversation || !attempt) return;
  const { messages } = conversation;
  const last = messages.at(-1);
  const first = conversation.listed?.attempt !== attempt.id;
  if (first && last?.role === "user") messages.splice(-1, 1, { ...last, text: `${last.text}\n\n${event.text}` });
  else messages.push({ role: "user", text: event.text });
  conversation.tokens += estimateTokens(event.text);
  if (first) conversation.listed = { attempt: attempt.id, paths: Object.keys(event.seen) };
  for (const [path, hash] of Object.entries(event.seen)) seen.set(path, hash);
  for (const key of event.guidance) conversation.guidance.add(key);
}
