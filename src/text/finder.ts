/**
 * Finds the last item with a key in a list that never changes. Each list is indexed once, so that a pass over a long plan
 * can look up every step's record without searching for each.
 */
export function finder<Item>(
  keyOf: (item: Item) => string | undefined,
): (list: readonly Item[], key: string | undefined) => Item | undefined {
  const indexes = new WeakMap<readonly Item[], Map<string | undefined, Item>>();
  return (list, key) => {
    let index = indexes.get(list);
    if (!index) {
      index = new Map();
      for (const item of list) index.set(keyOf(item), item);
      indexes.set(list, index);
    }
    return index.get(key);
  };
}
