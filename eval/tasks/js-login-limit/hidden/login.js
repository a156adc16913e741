import assert from "node:assert/strict";
import { createApp } from "../src/app.js";

const app = createApp();
const ask = (path, address, now) => app({ path, address, now, password: "open sesame" }).status;
assert.deepEqual([0, 1, 2, 59_000].map((now) => ask("/login", "a", now)), [200, 200, 200, 429]);
assert.deepEqual([ask("/health", "a", 59_001), ask("/login", "b", 59_002), ask("/login", "a", 61_000)], [200, 200, 200]);
