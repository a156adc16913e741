import assert from "node:assert/strict";
import { isOverdue } from "../src/worker.js";

assert.equal(isOverdue({ startedMs: 0 }, 600, { timeoutMs: 500 }), true);
