import { type AnthropicLanguageModelOptions, createAnthropic } from "@ai-sdk/anthropic";
import type { LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { Effort } from "../../session/effort.ts";
import type { Backend, RequestContext } from "../backend.ts";
import { fetchThrough } from "../http/fetch.ts";
import { memoized } from "../memoized.ts";
import { unlessEffortDropped } from "../wire/effort.ts";
import { withFewOptionalFields } from "./anthropic-schema.ts";
import type { Connection } from "./connection.ts";

/** The package's default is the model's maximum, which would take that much of the window from the prompt. */
const CLAUDE_OUTPUT_TOKENS = 32_000;
const BREAKPOINT = { anthropic: { cacheControl: { type: "ephemeral" } } };
const LEVELS: Effort[] = ["none", "low", "medium", "high", "xhigh", "max"];
/** Up to 4.5, Claude takes a budget of tokens in place of an effort. The package adds it to the output limit. */
const TAKES_BUDGET = /claude-(3|[a-z]+-4([-.][015])?($|[-@]\d{8}|-latest|-v\d))/;
const BUDGETS = { auto: 8000, low: 2000, medium: 8000, high: 16_000, xhigh: 24_000, max: 30_000 };

export function connect({ name, baseURL, apiKey = "none", isOfficial, route }: Connection): Backend {
  const model = createAnthropic({ baseURL, apiKey, fetch: fetchThrough(route) })(name);
  const isClaude = name.includes("claude");
  const convert = memoized((schema: object) => withFewOptionalFields(schema));
  return {
    efforts: isClaude ? ["auto", ...LEVELS] : LEVELS,
    async stream({ responseFormat: format, ...call }, context) {
      const anthropic = {
        ...thinkingOptions(name, context),
        // Strict gateways refuse the field that this adds to each tool.
        toolStreaming: isOfficial,
        // By default the package may enforce a schema through a tool call, and the schema wire must work without tools.
        structuredOutputMode: "outputFormat",
      } satisfies AnthropicLanguageModelOptions;
      const thinksLong = anthropic.effort === "xhigh" || anthropic.effort === "max";
      const { stream } = await model.doStream({
        ...call,
        prompt: withBreakpoints(call.prompt),
        responseFormat:
          isClaude && format?.type === "json" && format.schema ? { ...format, schema: convert(format.schema) } : format,
        maxOutputTokens: call.maxOutputTokens ?? (isClaude ? CLAUDE_OUTPUT_TOKENS * (thinksLong ? 2 : 1) : undefined),
        providerOptions: { anthropic },
      });
      return unlessEffortDropped(stream);
    },
  };
}

function thinkingOptions(
  name: string,
  { effort, capabilities }: RequestContext,
): Pick<AnthropicLanguageModelOptions, "thinking" | "effort"> {
  if (effort === undefined || effort === "minimal") return {};
  if (effort === "none") return { thinking: { type: "disabled" } };
  if (TAKES_BUDGET.test(name)) return { thinking: { type: "enabled", budgetTokens: BUDGETS[effort] } };
  // Newer models send their thinking blocks empty unless a summary is asked for.
  const display = capabilities.summaries ? "summarized" : undefined;
  return { thinking: { type: "adaptive", display }, effort: effort === "auto" ? undefined : effort };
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
