import type { LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";
import { memoized } from "../memoized.ts";

/** Ollama offers no tokenizer, so four bytes of text are taken for a token. Images are not counted. */
export function roughTokens({ prompt, tools = [] }: LanguageModelV3CallOptions): number {
  const bytes = prompt.reduce((sum, message) => sum + bytesIn(message), JSON.stringify(tools).length);
  return Math.floor(bytes / 4);
}

const bytesIn = memoized(({ content }: LanguageModelV3Message): number => {
  if (typeof content === "string") return Buffer.byteLength(content);
  const texts = content.map((part) => {
    if (part.type === "tool-call") return typeof part.input === "string" ? part.input : JSON.stringify(part.input);
    if (part.type === "tool-result") return "value" in part.output ? part.output.value : "";
    return part.type === "text" ? part.text : "";
  });
  return Buffer.byteLength(texts.join(""));
});
