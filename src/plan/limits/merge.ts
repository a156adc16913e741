import type { Limits } from "../plan.ts";

/**
 * The one rule by which limits from two sources combine. What either forbids stays forbidden. `only` cannot add up, so
 * that of `override` is taken where it has one.
 */
export function mergeLimits(base: Limits = {}, override: Limits = {}): Limits {
  const both = (key: keyof Limits): string[] => [...new Set([...(base[key] ?? []), ...(override[key] ?? [])])];
  const only = override.only ?? base.only;
  return tidyLimits({ only, never: both("never"), never_run: both("never_run"), outside: both("outside") });
}

/** The limits without blank items or empty lists. */
export function tidyLimits(limits: Limits = {}): Limits {
  const lists = Object.entries(limits).map(
    ([key, items = []]) => [key, items.map((item) => item.trim()).filter(Boolean)] as const,
  );
  return Object.fromEntries(lists.filter(([, items]) => items.length > 0));
}
