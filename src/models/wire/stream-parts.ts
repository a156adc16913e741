import type { LanguageModelV3FinishReason, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import type { Usage } from "../../session/events.ts";

export type FinishPart = Extract<LanguageModelV3StreamPart, { type: "finish" }>;

export function finishPart(
  reason: LanguageModelV3FinishReason["unified"],
  tokens: { input?: number; output?: number; cached?: number; cacheWrite?: number; cost?: number },
): FinishPart {
  return {
    type: "finish",
    finishReason: { unified: reason, raw: reason },
    usage: {
      inputTokens: { total: tokens.input, noCache: undefined, cacheRead: tokens.cached, cacheWrite: tokens.cacheWrite },
      outputTokens: { total: tokens.output, text: undefined, reasoning: undefined },
      ...(tokens.cost !== undefined && { raw: { cost: tokens.cost } }),
    },
  };
}

export function usageOf({ usage: { inputTokens, outputTokens, raw } }: FinishPart): Usage {
  const { total: input = 0, cacheRead: cached = 0, cacheWrite } = inputTokens;
  const cost = raw?.cost;
  return {
    input,
    output: outputTokens.total ?? 0,
    cached,
    ...(cacheWrite && { cacheWrite }),
    ...(typeof cost === "number" && cost >= 0 && { cost }),
  };
}

export function streamOf<Item>(items: AsyncIterable<Item>): ReadableStream<Item> {
  const iterator = items[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    async cancel(): Promise<void> {
      await iterator.return?.();
    },
  });
}

/** For a call that came with no id. Nine letters and digits is the one form that every provider takes. */
export function newCallId(): string {
  return Array.from({ length: 9 }, () => Math.floor(Math.random() * 36).toString(36)).join("");
}
