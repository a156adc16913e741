import assert from "node:assert/strict";
import { createCache } from "../src/cache.js";

const cache = createCache(1);
cache.set("a", 1);
cache.set("b", 2);
assert.deepEqual([cache.get("a"), cache.get("b")], [undefined, 2]);
