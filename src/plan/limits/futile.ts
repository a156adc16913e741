import type { Limits } from "../plan.ts";
import { mayIntersect, readGlob } from "./globs.ts";
import { isException } from "./limits.ts";

/** A warning for each way in which these sets cannot do what they seem to ask, whatever files the project has. */
export function futileLimits(sets: Limits[]): string[] {
  const idleExceptions = sets.flatMap(({ never = [] }) => (never.every(isException) ? never : []));
  const areas = sets.map(({ only = [] }) => only.filter((item) => !isException(item))).filter(({ length }) => length);
  const apart = areas.flatMap((area, index) =>
    areas.slice(index + 1).flatMap((other) => (overlap(area, other) ? [] : [[area.join(", "), other.join(", ")]])),
  );
  return [
    ...idleExceptions.map(
      (item) => `The limit never ${item} does nothing: an exception applies only to the globs that are given with it.`,
    ),
    ...apart.map(
      ([one, other]) =>
        `Nothing can be written: one limit says only ${one}, another says only ${other}, and both hold. \`waymark limits\` shows how to lift one.`,
    ),
  ];
}

function overlap(one: string[], other: string[]): boolean {
  return one.some((a) => other.some((b) => mayIntersect(readGlob(a), readGlob(b))));
}
