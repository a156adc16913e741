export function createCache(size) {
  const entries = new Map();
  function set(key, value) {
    entries.delete(key);
    entries.set(key, value);
    if (entries.size > size) entries.delete(entries.keys().next().value);
  }
  function get(key) {
    if (entries.has(key)) set(key, entries.get(key));
    return entries.get(key);
  }
  return { get, set, delete: (key) => entries.delete(key) };
}
