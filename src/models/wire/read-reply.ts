import type { LanguageModelV3StreamPart, SharedV3ProviderMetadata } from "@ai-sdk/provider";
import type { ModelReply } from "../../engine/ports.ts";
import type { ModelCall } from "../../session/message.ts";
import { say } from "../../text/messages/index.ts";
import { headline, plainText } from "../../text/text.ts";
import { StreamError } from "../failure/details.ts";
import { ModelFailureError } from "../failure/error.ts";
import { MALFORMED, MALFORMED_REASON } from "../reply/bad-calls.ts";
import type { PieceType } from "../reply/live-reply.ts";
import { splitThinkTags, thinkTagReader } from "../reply/think-tags.ts";
import { sizeGuard } from "./reply-size.ts";
import { type FinishPart, usageOf } from "./stream-parts.ts";

type Options = SharedV3ProviderMetadata;
type Passage = { type: "text" | "reasoning"; text: string; options?: Options };

/** A reply's parts in order. A `call` stands for the next of the message's calls. */
export type RawPart = Passage | { type: "call"; options?: Options };

/** A message's `raw`: what must be sent back to the provider besides its text and calls. */
export interface Raw {
  parts?: RawPart[];
  /** Provider options for the message as a whole. */
  options?: Options;
  /** On the `schema` wire: the reply as it was written. */
  written?: string;
  /** The calls were written as text, and not in the provider's own form. */
  callsWereText?: boolean;
}

/** The key in a finish part's metadata under which a backend names options that must go back with the message. */
export const REPLAYED = "replayed";

/** Gemini's reasons for a block that its package does not know as one. */
const BLOCKED_REASON = /^(MODEL_ARMOR|JAILBREAK|LANGUAGE|IMAGE_(PROHIBITED_CONTENT|RECITATION))$/;

/**
 * Reads a stream to its end. Throws if it did not finish properly, since a cut stream may hold a call that looks
 * complete.
 */
export async function readReply(
  id: string,
  stream: AsyncIterable<LanguageModelV3StreamPart>,
  show: (type: PieceType, text: string) => void,
): Promise<ModelReply> {
  const parts: RawPart[] = [];
  const calls: ModelCall[] = [];
  const open = new Map<string, Passage>();
  const checkSize = sizeGuard();
  const showText = thinkTagReader(show);
  let lastThought: Passage | undefined;
  let finish: FinishPart | undefined;

  function extend(type: Passage["type"], part: { id: string; delta?: string; providerMetadata?: Options }): void {
    let passage = open.get(type + part.id);
    if (!passage) {
      passage = { type, text: "" };
      parts.push(passage);
      open.set(type + part.id, passage);
    }
    passage.text += part.delta ?? "";
    if (part.providerMetadata) passage.options = merged(passage.options, part.providerMetadata);
    if (!part.delta) return;
    if (type === "text") showText(part.delta);
    else {
      show("thought", lastThought && lastThought !== passage ? `\n\n${part.delta}` : part.delta);
      lastThought = passage;
    }
  }

  for await (const part of stream) {
    if (part.type === "error") throw new StreamError(part.error);
    checkSize(part);
    if (part.type === "finish") finish = part;
    else if (part.type === "tool-call" && !part.providerExecuted) {
      calls.push({ id: part.toolCallId, name: part.toolName, input: part.input.trim() === "" ? "{}" : part.input });
      parts.push({ type: "call", ...(part.providerMetadata && { options: part.providerMetadata }) });
    } else if (isPassage(part)) {
      const type = part.type.startsWith("text") ? "text" : "reasoning";
      extend(type, part);
      if (part.type.endsWith("end")) open.delete(type + part.id);
    }
  }
  return replyOf(id, parts, calls, finish);
}

function isPassage(
  part: LanguageModelV3StreamPart,
): part is Extract<LanguageModelV3StreamPart, { type: `${Passage["type"]}-${string}` }> {
  return part.type.startsWith("text-") || part.type.startsWith("reasoning-");
}

function merged(earlier: Options = {}, later: Options): Options {
  const all = { ...earlier };
  for (const [provider, values] of Object.entries(later)) all[provider] = { ...all[provider], ...values };
  return all;
}

function replyOf(id: string, parts: RawPart[], calls: ModelCall[], finish: FinishPart | undefined): ModelReply {
  const said = (type: Passage["type"]): string[] => parts.flatMap((part) => (part.type === type ? part.text : []));
  const written = said("text").join("");
  const { text, thoughts: tagged } = splitThinkTags(written);
  const thoughts = [...said("reasoning"), tagged]
    .map((passage) => passage.trim())
    .filter(Boolean)
    .join("\n\n");
  const { unified, raw: reason = "" } = finish?.finishReason ?? {};
  const isMalformed = MALFORMED_REASON.test(reason);
  if (!finish || (unified === "error" && !isMalformed) || (unified === "other" && !reason)) {
    throw new StreamError(reason ? `the reply ended with ${reason}` : "the reply was cut off");
  }
  if (unified === "content-filter" || BLOCKED_REASON.test(reason)) {
    const why = text.trim() ? ` (${headline(plainText(text), 200)})` : "";
    throw new ModelFailureError("refusal", say("model_refused", { model: id, said: why }));
  }
  const replayed = finish.providerMetadata?.[REPLAYED] as Options | undefined;
  const raw: Raw = { ...((!isPlain(parts) || text !== written) && { parts }), ...(replayed && { options: replayed }) };
  return {
    kind: "reply",
    text,
    ...(thoughts && { thoughts }),
    calls: isMalformed ? [] : calls,
    ...(isMalformed && { badCall: MALFORMED }),
    ...((raw.parts || raw.options) && { raw }),
    usage: usageOf(finish),
    truncated: unified === "length",
  };
}

/** At most one text, then calls, with nothing attached. */
function isPlain(parts: RawPart[]): boolean {
  return parts.every((part, index) => !part.options && (part.type === "call" || (part.type === "text" && index === 0)));
}
