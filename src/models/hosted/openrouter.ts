import type { MetadataExtractor } from "@ai-sdk/openai-compatible";
import type { JSONObject } from "@ai-sdk/provider";
import * as z from "zod";
import type { Backend } from "../backend.ts";
import { REPLAYED } from "../read-reply.ts";
import { connect as connectChat } from "./chat-completions.ts";
import type { Connection } from "./connection.ts";

const Detail = z.record(z.string(), z.json());
const Chunk = z.object({ choices: z.array(z.object({ delta: z.object({ reasoning_details: z.array(Detail) }) })) });

export function connect(connection: Connection): Backend {
  const isClaude = connection.name.startsWith("anthropic/");
  return connectChat(connection, {
    headers: { "X-Title": "Waymark" },
    metadataExtractor: reasoningDetails,
    transformRequestBody: (body) => (isClaude ? { ...body, cache_control: { type: "ephemeral" } } : body),
  });
}

/** OpenRouter carries thinking blocks and thought signatures in `reasoning_details`, which must go back whole. */
const reasoningDetails: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const details: JSONObject[] = [];
    return {
      processChunk(chunk): void {
        for (const piece of Chunk.safeParse(chunk).data?.choices[0]?.delta.reasoning_details ?? []) add(details, piece);
      },
      buildMetadata: () =>
        details.length > 0 ? { [REPLAYED]: { openaiCompatible: { reasoning_details: details } } } : undefined,
    };
  },
};

/** A block's text comes in pieces, and its signature with the last. */
function add(details: JSONObject[], piece: JSONObject): void {
  const last = details.at(-1);
  const field = piece.type === "reasoning.text" ? "text" : piece.type === "reasoning.summary" ? "summary" : undefined;
  if (!last || !field || last.type !== piece.type || last.index !== piece.index) {
    details.push(piece);
    return;
  }
  const text = `${last[field] ?? ""}${piece[field] ?? ""}`;
  Object.assign(last, Object.fromEntries(Object.entries(piece).filter(([, value]) => value)), { [field]: text });
}
