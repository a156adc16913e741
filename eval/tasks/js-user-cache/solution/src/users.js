import { createCache } from "./cache.js";

export function createUsers(database) {
  const cache = createCache(2);
  return {
    find(id) {
      if (!cache.get(id)) cache.set(id, database.read(id));
      return cache.get(id);
    },
    rename(id, name) {
      database.write(id, name);
      cache.delete(id);
    },
  };
}
