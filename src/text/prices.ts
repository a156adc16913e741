/** In US dollars for a million tokens. The cache's reads and writes cost as much as `input` unless they are given. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export const PRICE_FORM = "PROVIDER/NAME=INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]], in dollars for a million tokens";

/** An amount such as `0.50` or `$0.50`. A comma is refused, since it could be a decimal point or not. */
export function dollarsIn(text: string): number | undefined {
  const [, digits] = /^\$?(\d{1,9}(?:\.\d+)?|\.\d+)$/.exec(text.trim()) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

/** Prices in `PRICE_FORM`, apart by spaces or semicolons. Nothing if one of them is not in that form. */
export function pricesIn(text: string): Record<string, Price> | undefined {
  const entries = text
    .replace(/\s*([=,])\s*/g, "$1")
    .split(/[\s;]+/)
    .filter(Boolean)
    .map(entryIn);
  return entries.length > 0 && entries.every((entry) => entry !== undefined) ? Object.fromEntries(entries) : undefined;
}

function entryIn(text: string): [string, Price] | undefined {
  const [, model, amounts = ""] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  const rates = amounts.split(",").map(dollarsIn);
  const [input, output, cacheRead, cacheWrite] = rates;
  if (!model || input === undefined || output === undefined || rates.length > 4 || rates.includes(undefined))
    return undefined;
  return [model, { input, output, cacheRead, cacheWrite }];
}
