import type { ContextUse, Usage } from "../session/events.ts";
import { isUnused, type StepUsage, shareOf } from "../session/usage.ts";
import { count, dollars, figure, LEAST_DOLLARS } from "../text/text.ts";

/** "$0.42", "at least $0.42" or "cost unknown". */
export function describeCost({ cost, costAtLeast }: Usage): string {
  if (cost !== undefined) return dollars(cost);
  return costAtLeast && costAtLeast >= LEAST_DOLLARS ? `at least ${dollars(costAtLeast)}` : "cost unknown";
}

export function describeContext(context: ContextUse): string {
  return `${Math.ceil(shareOf(context) * 100)}% of context`;
}

/** For a status line. It is empty before the first move. */
export function liveUsage({ usage, context }: { usage: Usage; context?: ContextUse }): string[] {
  return [...(isUnused(usage) ? [] : [describeCost(usage)]), ...(context ? [describeContext(context)] : [])];
}

/** "12,000 in (8,000 cached), 300 out". */
export function describeTokens({ input, output, cached, cacheWrite }: Usage): string {
  const cache = [cached && `${figure(cached)} cached`, cacheWrite && `${figure(cacheWrite)} written to the cache`];
  const inCache = cache.filter(Boolean).join(", ");
  return `${figure(input)} in${inCache && ` (${inCache})`}, ${figure(output)} out`;
}

export function describeUsage(usage: Usage): string {
  return describeTokens(usage) + (isUnused(usage) ? "" : `; ${describeCost(usage)}`);
}

export function describeStepUsage({ usage, context }: StepUsage): string {
  const fullest = context ? [`up to ${describeContext(context)}`] : [];
  return [count(usage.input + usage.output, "token"), describeCost(usage), ...fullest].join(", ");
}
