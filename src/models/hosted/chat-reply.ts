import type { JSONObject, LanguageModelV3FinishReason, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { createParser } from "eventsource-parser";
import * as z from "zod";
import { objectIn } from "../../text/json.ts";
import { REPLAYED } from "../wire/read-reply.ts";
import { finishPart, newCallId } from "../wire/stream-parts.ts";
import { SENT_BACK } from "./chat-request.ts";
import { ChatUsage, countsIn } from "./chat-usage.ts";

const words = z.string().nullish();
const tokens = z.number().nullish();
const object = z.custom<JSONObject>((value) => typeof value === "object" && value !== null);

const CallPiece = z.object({
  index: tokens,
  id: words,
  function: z.object({ name: words, arguments: z.union([z.string(), object]).nullish() }).nullish(),
  /** Gemini's thought signature. */
  extra_content: object.nullish(),
});

const Passage = z.object({ text: words });

const Delta = z.object({
  /** Mistral's reasoning models send a list, with their thoughts in it. */
  content: z
    .union([z.string(), z.array(Passage.extend({ thinking: z.array(Passage).nullish().catch(null) }))])
    .nullish(),
  reasoning_content: words,
  reasoning: words,
  /** OpenRouter's thinking blocks and thought signatures. */
  reasoning_details: z.array(object).nullish(),
  refusal: words,
  tool_calls: z.array(CallPiece).nullish(),
});

const Chunk = z.object({
  error: z.unknown().optional(),
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: words })).nullish(),
  usage: ChatUsage.nullish(),
  x_groq: z.object({ usage: ChatUsage.nullish() }).nullish(),
});

const REASONS = new Map<string, LanguageModelV3FinishReason["unified"]>([
  ["length", "length"],
  ["content_filter", "content-filter"],
  ["error", "error"],
]);

/** What is known only once the stream has ended. */
interface Gathered {
  calls: { index?: number | null; id: string; name: string; input: string; extra?: JSONObject }[];
  details: JSONObject[];
  reason?: string;
  refused?: boolean;
  usage?: z.infer<typeof ChatUsage>;
}

/** The parts of a streamed reply. There is no `finish` among them where the stream gave no finish reason. */
export async function* replyParts(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<LanguageModelV3StreamPart> {
  const gathered: Gathered = { calls: [], details: [] };
  const events: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(data) });
  const decoder = new TextDecoder();
  for await (const piece of bytes) {
    parser.feed(decoder.decode(piece, { stream: true }));
    for (const data of events.splice(0)) yield* partsIn(data.trim(), gathered);
  }
  yield* lastParts(gathered);
}

function* partsIn(data: string, gathered: Gathered): Generator<LanguageModelV3StreamPart> {
  // Some servers give no finish reason. The counts come last, so with them this is a proper end.
  if (data === "[DONE]" && gathered.usage) gathered.reason ??= "stop";
  if (data === "" || data === "[DONE]") return;
  const chunk = Chunk.safeParse(objectIn(data)).data ?? { error: "the reply is not in the Chat Completions form" };
  if (chunk.error) yield { type: "error", error: chunk.error };
  const { delta, finish_reason: reason } = chunk.choices?.[0] ?? {};
  gathered.reason = reason || gathered.reason;
  gathered.usage = chunk.usage ?? chunk.x_groq?.usage ?? gathered.usage;
  if (!delta) return;

  const list = Array.isArray(delta.content) ? delta.content : [{ text: delta.content }];
  const listed = textOf(list.flatMap((part) => ("thinking" in part && part.thinking) || []));
  // An empty `reasoning_content` is kept, since DeepSeek wants it back.
  const reasoning = delta.reasoning_content || delta.reasoning || listed || delta.reasoning_content;
  const text = textOf(list) || delta.refusal;
  if (typeof reasoning === "string") yield { type: "reasoning-delta", id: "reasoning", delta: reasoning };
  if (text) yield { type: "text-delta", id: "text", delta: text };
  if (delta.refusal) gathered.refused = true;
  for (const piece of delta.tool_calls ?? []) {
    addToCalls(gathered.calls, piece);
    const input = piece.function?.arguments;
    if (typeof input === "string") yield { type: "tool-input-delta", id: piece.id ?? "", delta: input };
  }
  for (const piece of delta.reasoning_details ?? []) addToDetails(gathered.details, piece);
}

function textOf(passages: z.infer<typeof Passage>[]): string {
  return passages.map(({ text }) => text ?? "").join("");
}

/**
 * Adds a streamed piece to its tool call. Some servers give all calls the same index, or none, so a piece with a name
 * also starts a new call if its id is new, or if it has no id and the last call's arguments are complete.
 */
function addToCalls(
  calls: Gathered["calls"],
  { index, id, function: called, extra_content }: z.infer<typeof CallPiece>,
): void {
  let call = calls.findLast((other) => (typeof index === "number" ? other.index === index : !id || other.id === id));
  const isAnother = called?.name && call?.name && (id ? call.id !== "" && id !== call.id : objectIn(call.input));
  if (!call || isAnother) {
    call = { index, id: "", name: "", input: "" };
    calls.push(call);
  }
  const input = called?.arguments ?? "";
  call.id ||= id ?? "";
  call.name ||= called?.name ?? "";
  call.input += typeof input === "string" ? input : JSON.stringify(input);
  call.extra ??= extra_content ?? undefined;
}

/** A block's text comes in pieces, and its signature with the last. */
function addToDetails(details: JSONObject[], piece: JSONObject): void {
  const last = details.at(-1);
  const field = piece.type === "reasoning.text" ? "text" : piece.type === "reasoning.summary" ? "summary" : undefined;
  if (!last || !field || last.type !== piece.type || last.index !== piece.index) {
    details.push(piece);
    return;
  }
  const text = `${last[field] ?? ""}${piece[field] ?? ""}`;
  Object.assign(last, Object.fromEntries(Object.entries(piece).filter(([, value]) => value)), { [field]: text });
}

function* lastParts({ calls, details, reason, refused, usage }: Gathered): Generator<LanguageModelV3StreamPart> {
  for (const { id, name, input, extra } of calls.filter((call) => call.name || call.input)) {
    const providerMetadata = extra && { [SENT_BACK]: { extra_content: extra } };
    yield { type: "tool-call", toolCallId: id || newCallId(), toolName: name, input, providerMetadata };
  }
  if (!reason) return;
  const unified = refused ? "content-filter" : (REASONS.get(reason) ?? "stop");
  const finish = { ...finishPart(unified, countsIn(usage ?? {})), finishReason: { unified, raw: reason } };
  yield details.length > 0
    ? { ...finish, providerMetadata: { [REPLAYED]: { [SENT_BACK]: { reasoning_details: details } } } }
    : finish;
}
