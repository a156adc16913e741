import { sameLimits } from "../diff.ts";
import type { Limits } from "../plan.ts";
import { mayIntersect, readGlob } from "./globs.ts";
import { isException, widens } from "./limits.ts";

/** The limits that forbid something. `outside` grants something. */
export const FORBIDDING = ["only", "never", "never_run"] as const;

/**
 * The one rule by which limits from several sources combine: each source keeps a set of its own, and every set must
 * allow a write or a command. So no source can widen another's `only`, or make an exception to another's `never`.
 */
export function addLimits(held: Limits[], added: (Limits | undefined)[]): Limits[] {
  const sets = [...held];
  for (const set of added.map((limits) => tidyLimits(limits))) {
    if (Object.keys(set).length > 0 && !sets.some((other) => sameLimits(other, set))) sets.push(set);
  }
  return sets;
}

/** The limits less the one that names this glob or prefix. An `only` goes whole: a shorter list would allow less. */
export function withoutLimit(limits: Limits, name: string): Limits {
  const bare = (text: string): string => text.trim().replace(/^\.\//, "");
  const named = (item: string): boolean => !isException(item) && bare(item) === bare(name);
  const never = limits.never?.filter((item) => !named(item));
  return tidyLimits({
    ...limits,
    only: limits.only?.some(named) ? undefined : limits.only,
    never: limits.never?.some(named) && never?.every(isException) ? undefined : never,
    never_run: limits.never_run?.filter((item) => !named(item)),
  });
}

/**
 * A plan's limits with the session's written in, so that the user sees them and they travel with the file. One set
 * cannot say all that several do: it has the narrowest `only`, and no exception that may lift another set's `never`.
 */
export function writeInto(own: Limits, held: Limits[]): Limits {
  const sets = [...held, own];
  const all = (key: keyof Limits): string[] => [...new Set(sets.flatMap((set) => set[key] ?? []))];
  const only = sets.reduce<string[] | undefined>(
    (narrowest, set) => (widens({ only: narrowest }, { only: set.only }) ? narrowest : set.only),
    undefined,
  );
  const never = all("never").filter((item) => !isException(item) || !sets.some((set) => mayLift(item, set)));
  return tidyLimits({ only, never, never_run: all("never_run"), outside: own.outside });
}

function mayLift(exception: string, { never = [] }: Limits): boolean {
  if (never.includes(exception)) return false;
  const excepted = readGlob(exception.slice(1));
  return never.some((item) => !isException(item) && mayIntersect(readGlob(item, { broad: true }), excepted));
}

/** The limits without blank items or empty lists. */
export function tidyLimits(limits: Limits = {}): Limits {
  const lists = Object.entries(limits).map(
    ([key, items = []]) => [key, items.map((item) => item.trim()).filter(Boolean)] as const,
  );
  return Object.fromEntries(lists.filter(([, items]) => items.length > 0));
}
