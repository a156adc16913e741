import type { ContextUse, Usage } from "./events.ts";

/** What a step has used, over all its attempts. `context` is the fullest that its conversation has been. */
export interface StepUsage {
  step: string;
  usage: Usage;
  context?: ContextUse;
}

/** The usage of no request. */
export const NO_USAGE: Usage = { input: 0, output: 0, cached: 0 };

/** The usage of a request of which nothing is known. */
export const UNREPORTED: Usage = { ...NO_USAGE, costAtLeast: 0 };

export function isUnused({ input, output, cost, costAtLeast }: Usage): boolean {
  return input + output === 0 && cost === undefined && costAtLeast === undefined;
}

/** The sum has a `cost` only where both have one, so that a part never passes for the whole. */
export function addUsage(a: Usage, b: Usage): Usage {
  if (isUnused(a)) return b;
  if (isUnused(b)) return a;
  const sum: Usage = { input: a.input + b.input, output: a.output + b.output, cached: a.cached + b.cached };
  if (a.cacheWrite || b.cacheWrite) sum.cacheWrite = (a.cacheWrite ?? 0) + (b.cacheWrite ?? 0);
  const known = roundCost(knownCost(a) + knownCost(b));
  if (a.cost !== undefined && b.cost !== undefined) sum.cost = known;
  else if (known > 0 || sum.input + sum.output === 0) sum.costAtLeast = known;
  return sum;
}

function knownCost({ cost, costAtLeast }: Usage): number {
  return cost ?? costAtLeast ?? 0;
}

/** Drops the noise of binary fractions, so that ten costs of 0.1 reach a budget of 1. */
export function roundCost(dollars: number): number {
  return Math.round(dollars * 1e10) / 1e10;
}

export function addToStep(all: StepUsage[] = [], added: StepUsage): StepUsage[] {
  const index = all.findLastIndex(({ step }) => step === added.step);
  const before = all[index];
  if (!before) return [...all, added];
  const context = shareOf(added.context) > shareOf(before.context) ? added.context : before.context;
  return all.with(index, { step: added.step, usage: addUsage(before.usage, added.usage), context });
}

/** From 0 to 1. */
export function shareOf(context: ContextUse | undefined): number {
  return context ? Math.min(1, context.tokens / context.window) : 0;
}
