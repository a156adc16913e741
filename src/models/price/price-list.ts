import { calcPrice, findProvider, type PriceCalculation } from "@pydantic/genai-prices";
import type { Usage } from "../../session/events.ts";

export interface Listing {
  costOf?(usage: Usage): number;
  window?: number;
}

/** A model's entry in the bundled price list, which is never updated over the network. A known address decides whose price holds. */
export function listing(name: string, provider: string | undefined, address: string | undefined): Listing {
  const providerId = (address && findProvider({ providerApiUrl: address })?.id) || provider;
  const found = providerId && calcPrice({}, name, { providerId });
  if (!found) return {};
  const window = found.model.context_window;
  // An entry with no rates is free for some models, and unpublished for others.
  if (found.model_price.input_mtok === undefined || found.model_price.output_mtok === undefined) return { window };
  const costOf = ({ input, output, cached, cacheWrite = 0 }: Usage): number => {
    const tokens = {
      input_tokens: input,
      output_tokens: output,
      cache_read_tokens: cached,
      cache_write_tokens: cacheWrite,
    };
    // Priced anew each time: some rates go by the date or the time of day.
    return (calcPrice(tokens, name, { providerId }) as PriceCalculation).total_price;
  };
  return { window, costOf };
}
