import * as z from "zod";
import type { finishPart } from "../wire/stream-parts.ts";

/** Servers put many things under these names, and a count that cannot be read must not cost the reply. */
const amount = z.number().optional().catch(undefined);
const PromptDetails = z.object({ cached_tokens: amount, cache_write_tokens: amount }).optional().catch(undefined);

export const ChatUsage = z.object({
  prompt_tokens: amount,
  completion_tokens: amount,
  total_tokens: amount,
  prompt_tokens_details: PromptDetails,
  /** Mistral's two spellings of the cached tokens, then DeepSeek's and Moonshot's. */
  prompt_token_details: PromptDetails,
  num_cached_tokens: amount,
  prompt_cache_hit_tokens: amount,
  cached_tokens: amount,
  /** OpenRouter's. */
  cost: amount,
  is_byok: z.unknown().optional(),
  cost_details: z.object({ upstream_inference_cost: amount }).optional().catch(undefined),
});

type Reported = z.infer<typeof ChatUsage>;

export function countsIn(usage: Reported): Parameters<typeof finishPart>[1] {
  const { prompt_tokens: input, completion_tokens: written, total_tokens: total } = usage;
  const details = usage.prompt_tokens_details ?? usage.prompt_token_details;
  // xAI and Gemini leave reasoning out of the completion's count, but not out of the total.
  const output = input !== undefined && total !== undefined ? Math.max(written ?? 0, total - input) : written;
  const cached =
    details?.cached_tokens || usage.num_cached_tokens || usage.prompt_cache_hit_tokens || usage.cached_tokens;
  return { input, output, cached, cacheWrite: details?.cache_write_tokens, cost: costIn(usage) };
}

/** With the user's own key for the provider behind it, OpenRouter's `cost` is only its fee. */
function costIn({ cost, is_byok, cost_details }: Reported): number | undefined {
  const upstream = is_byok ? cost_details?.upstream_inference_cost : 0;
  return cost !== undefined && upstream !== undefined ? cost + upstream : undefined;
}
