import assert from "node:assert/strict";
import { createLimiter } from "../src/auth/limit.js";

const allow = createLimiter(2, 1000);
assert.deepEqual([0, 1, 2, 5000].map((now) => allow("a", now)), [true, true, false, true]);
