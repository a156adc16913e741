import assert from "node:assert/strict";
import { createLimiter } from "../src/auth/limit.js";

const allow = createLimiter(2, 1000);
assert.deepEqual([0, 900, 950, 1100, 1200, 1920].map((now) => allow("a", now)), [true, true, false, true, false, true]);
assert.equal(allow("b", 1921), true);
