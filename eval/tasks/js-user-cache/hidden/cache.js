import assert from "node:assert/strict";
import { createCache } from "../src/cache.js";

const cache = createCache(2);
cache.set("a", 0);
cache.set("b", 2);
cache.get("a");
cache.set("c", 3);
assert.deepEqual([cache.get("b"), cache.get("a"), cache.get("c")], [undefined, 0, 3]);
cache.set("a", 4);
cache.set("d", 5);
cache.delete("d");
assert.deepEqual([cache.get("a"), cache.get("c"), cache.get("d")], [4, undefined, undefined]);
