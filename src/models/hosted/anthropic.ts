import { createAnthropic } from "@ai-sdk/anthropic";
import type { LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { Backend } from "../backend.ts";
import { fetchThrough } from "../http/fetch.ts";
import type { Connection } from "./connection.ts";

/** The package would ask for the model's maximum, which the window must then have room for beside the prompt. */
const CLAUDE_OUTPUT_TOKENS = 32_000;
const BREAKPOINT = { anthropic: { cacheControl: { type: "ephemeral" } } };

export function connect({ name, baseURL, apiKey = "none", route }: Connection): Backend {
  const model = createAnthropic({ baseURL, apiKey, fetch: fetchThrough(route) })(name);
  return {
    async stream(call) {
      const { stream } = await model.doStream({
        ...call,
        prompt: withBreakpoints(call.prompt),
        maxOutputTokens: call.maxOutputTokens ?? (name.includes("claude") ? CLAUDE_OUTPUT_TOKENS : undefined),
        // The package's other way to a schema is a forced tool, which is what the schema wire is there to do without.
        ...(call.responseFormat && { providerOptions: { anthropic: { structuredOutputMode: "outputFormat" } } }),
      });
      return stream;
    },
  };
}

/**
 * Three of the four that are allowed: after the system prompt, which covers the tools and outlives a conversation; at
 * the end, for the next request; and where the last request ended, since the cache is searched only twenty blocks back.
 */
function withBreakpoints(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  const lastEnd = prompt.findLastIndex((message) => message.role === "assistant") - 1;
  return prompt.map((message, index) =>
    message.role === "system" || index === lastEnd || index === prompt.length - 1
      ? { ...message, providerOptions: BREAKPOINT }
      : message,
  );
}
