import { createHash } from "node:crypto";

/** Seeded choices. Each name gives its own sequence, so that one part's timing does not shift another's choices. */
export function dice(seed, name) {
  let rolls = 0;
  const below = (limit) => createHash("sha1").update(`${seed} ${name} ${rolls++}`).digest().readUInt32BE() % limit;
  return { below, oneIn: (odds) => below(odds) === 0, pick: (items) => items[below(items.length)] };
}
