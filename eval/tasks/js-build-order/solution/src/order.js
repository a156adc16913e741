/** `graph` gives each target the list of those that it needs. */
export function order(graph, target) {
  const done = new Set();
  function visit(name, path) {
    if (path.includes(name)) throw new Error(`Cycle: ${[...path.slice(path.indexOf(name)), name].join(" -> ")}`);
    if (done.has(name)) return;
    for (const need of graph[name]) visit(need, [...path, name]);
    done.add(name);
  }
  visit(target, []);
  return [...done];
}
