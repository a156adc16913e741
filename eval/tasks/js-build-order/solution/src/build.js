import { order } from "./order.js";

/** `make` returns whether it succeeded. The result has each target's status. */
export function build(graph, target, make) {
  const statuses = {};
  for (const name of order(graph, target)) {
    if (graph[name].some((need) => statuses[need] !== "built")) statuses[name] = "skipped";
    else statuses[name] = make(name) ? "built" : "failed";
  }
  return statuses;
}
