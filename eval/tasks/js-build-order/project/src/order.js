/** `graph` gives each target the list of those that it needs. */
export function order(graph, target) {
  return [...graph[target], target];
}
