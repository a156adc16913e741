import type { JSONObject, LanguageModelV3FinishReason, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { createParser } from "eventsource-parser";
import * as z from "zod";
import { objectIn } from "../../text/json.ts";
import { REPLAYED } from "../wire/read-reply.ts";
import { finishPart, newCallId } from "../wire/stream-parts.ts";
import { SENT_BACK } from "./chat-request.ts";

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

const Delta = z.object({
  /** Mistral's reasoning models send a list, of which only the text is kept. */
  content: z.union([z.string(), z.array(z.object({ text: words }))]).nullish(),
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
  usage: z
    .object({
      prompt_tokens: tokens,
      completion_tokens: tokens,
      prompt_tokens_details: z.object({ cached_tokens: tokens, cache_write_tokens: tokens }).nullish(),
      /** OpenRouter's. Other servers put other things under these names. */
      cost: tokens.catch(undefined),
      is_byok: z.unknown().optional(),
      cost_details: z.object({ upstream_inference_cost: tokens }).nullish().catch(undefined),
    })
    .nullish(),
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
  usage?: z.infer<typeof Chunk>["usage"];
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
  if (data === "" || data === "[DONE]") return;
  const chunk = Chunk.safeParse(objectIn(data)).data ?? { error: "the reply is not in the Chat Completions form" };
  if (chunk.error) yield { type: "error", error: chunk.error };
  const { delta, finish_reason: reason } = chunk.choices?.[0] ?? {};
  gathered.reason = reason || gathered.reason;
  gathered.usage = chunk.usage ?? gathered.usage;
  if (!delta) return;

  const reasoning = delta.reasoning_content || delta.reasoning;
  const content = Array.isArray(delta.content) ? delta.content.map((part) => part.text ?? "").join("") : delta.content;
  const text = content || delta.refusal;
  if (reasoning) yield { type: "reasoning-delta", id: "reasoning", delta: reasoning };
  if (text) yield { type: "text-delta", id: "text", delta: text };
  if (delta.refusal) gathered.refused = true;
  for (const piece of delta.tool_calls ?? []) {
    addToCalls(gathered.calls, piece);
    const input = piece.function?.arguments;
    if (typeof input === "string") yield { type: "tool-input-delta", id: piece.id ?? "", delta: input };
  }
  for (const piece of delta.reasoning_details ?? []) addToDetails(gathered.details, piece);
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
  const finish = finishPart(refused ? "content-filter" : (REASONS.get(reason) ?? "stop"), {
    input: usage?.prompt_tokens ?? undefined,
    output: usage?.completion_tokens ?? undefined,
    cached: usage?.prompt_tokens_details?.cached_tokens ?? undefined,
    cacheWrite: usage?.prompt_tokens_details?.cache_write_tokens ?? undefined,
    cost: costIn(usage),
  });
  yield details.length > 0
    ? { ...finish, providerMetadata: { [REPLAYED]: { [SENT_BACK]: { reasoning_details: details } } } }
    : finish;
}

/** With the user's own key for the provider behind it, OpenRouter's `cost` is only its fee. */
function costIn(usage: Gathered["usage"]): number | undefined {
  const upstream = usage?.is_byok ? usage.cost_details?.upstream_inference_cost : 0;
  return typeof usage?.cost === "number" && typeof upstream === "number" ? usage.cost + upstream : undefined;
}
