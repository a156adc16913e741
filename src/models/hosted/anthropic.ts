import { createAnthropic } from "@ai-sdk/anthropic";
import type { LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { Backend } from "../backend.ts";
import { fetchThrough } from "../http/fetch.ts";
import type { Connection } from "./connection.ts";

/** The package's default is the model's maximum, which would take that much of the window from the prompt. */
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
        // By default the package may enforce a schema through a tool call, and the schema wire must work without tools.
        ...(call.responseFormat && { providerOptions: { anthropic: { structuredOutputMode: "outputFormat" } } }),
      });
      return stream;
    },
  };
}

/**
 * Sets three of the four prompt-cache breakpoints that Anthropic allows: after the system prompt, which caches it and the
 * tools across conversations; at the end, for the next request; and where the previous request ended, since Anthropic
 * looks only twenty blocks back for a cached prefix.
 */
function withBreakpoints(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  const lastEnd = prompt.findLastIndex((message) => message.role === "assistant") - 1;
  return prompt.map((message, index) =>
    message.role === "system" || index === lastEnd || index === prompt.length - 1
      ? { ...message, providerOptions: BREAKPOINT }
      : message,
  );
}
