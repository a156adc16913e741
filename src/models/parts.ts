import type {
  LanguageModelV3CallOptions,
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
} from "@ai-sdk/provider";

export type FinishPart = Extract<LanguageModelV3StreamPart, { type: "finish" }>;

export function finishPart(
  reason: LanguageModelV3FinishReason["unified"],
  tokens: { input?: number; output?: number; cached?: number },
): FinishPart {
  return {
    type: "finish",
    finishReason: { unified: reason, raw: reason },
    usage: {
      inputTokens: { total: tokens.input, noCache: undefined, cacheRead: tokens.cached, cacheWrite: undefined },
      outputTokens: { total: tokens.output, text: undefined, reasoning: undefined },
    },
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

/** A rough count, for where no tokenizer is at hand: four bytes of text to a token. */
export function roughTokens({ prompt, tools }: LanguageModelV3CallOptions): number {
  let bytes = tools ? JSON.stringify(tools).length : 0;
  for (const { content } of prompt) {
    for (const part of typeof content === "string" ? [{ type: "text", text: content } as const] : content) {
      if (part.type === "text") bytes += Buffer.byteLength(part.text);
      else if (part.type === "tool-call") bytes += Buffer.byteLength(JSON.stringify(part.input));
      else if (part.type === "tool-result") bytes += Buffer.byteLength(JSON.stringify(part.output));
    }
  }
  return Math.ceil(bytes / 4);
}

/** Ends a wait on an abort, even where what is waited for pays the signal no heed. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.finally(() => signal?.removeEventListener("abort", abort)).then(resolve, reject);
  });
}
