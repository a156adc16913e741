import type { Charging } from "../../engine/ports.ts";
import type { Usage } from "../../session/events.ts";
import { roundCost } from "../../session/usage.ts";
import type { Price } from "../../text/prices.ts";
import type { Source } from "../backend.ts";

/** What is known of a model's price and window, apart from what its server says. */
export interface Tariff {
  charging: Charging;
  /** The cost of one request in US dollars. Tiers go by the size of a request, so it takes no sum of several. */
  costOf?(usage: Usage): number;
  window?: number;
}

/** The providers whose models keep their listed price behind another address, as behind a gateway. */
const LISTED = ["anthropic", "openai", "google", "openrouter"];

/** The price list is large, so it is loaded only for a model that may be in it. */
export async function tariffOf({ id, server, free }: Source, prices: Record<string, Price> = {}): Promise<Tariff> {
  const [prefix = "", ...rest] = id.split("/");
  // An AI SDK model names its protocol too, as in `anthropic.messages`.
  const provider = LISTED.find((name) => name === prefix.split(".")[0]);
  const address = server?.url.protocol === "https:" ? server.url.href : undefined;
  const listed =
    !free && (provider || address) ? (await import("./price-list.ts")).listing(rest.join("/"), provider, address) : {};
  const [, stated] = Object.entries(prices).find(([name]) => name.trim().toLowerCase() === id.toLowerCase()) ?? [];
  if (stated && Object.values(stated).some(Boolean))
    return { ...listed, charging: "stated", costOf: (usage) => costAt(stated, usage) };
  if (stated || free) return { charging: "free", window: listed.window };
  if (provider === "openrouter" || server?.url.hostname === "openrouter.ai") return { ...listed, charging: "reported" };
  return { ...listed, charging: listed.costOf ? "listed" : "unknown" };
}

/** Gives one request's usage its cost. A `cost` that it has already is the server's word, which counts only from OpenRouter. */
export function priced({ cost: reported, ...usage }: Usage, { charging, costOf }: Tariff): Usage {
  if (charging === "free") return { ...usage, cost: 0 };
  if (charging === "reported" && reported !== undefined) return { ...usage, cost: roundCost(reported) };
  // Every request has input, so none means that the server did not count.
  if (usage.input === 0) return { ...usage, costAtLeast: 0 };
  return costOf ? { ...usage, cost: roundCost(costOf(withinInput(usage))) } : usage;
}

/** Some gateways count the cache's tokens beside the input, and not within it. */
function withinInput(usage: Usage): Usage {
  const inCache = usage.cached + (usage.cacheWrite ?? 0);
  return inCache > usage.input ? { ...usage, input: usage.input + inCache } : usage;
}

function costAt(price: Price, { input, output, cached, cacheWrite = 0 }: Usage): number {
  const inCache = cached * (price.cacheRead ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input);
  return ((input - cached - cacheWrite) * price.input + inCache + output * price.output) / 1e6;
}
