import assert from "node:assert/strict";
import { socketOptions } from "../src/http.js";
import { isOverdue } from "../src/worker.js";

const settings = { port: 2, timeoutMs: 2000 };
assert.deepEqual(socketOptions(settings), { port: 2, idleMs: 2000 });
assert.deepEqual([2100, 2101].map((now) => isOverdue({ startedMs: 100 }, now, settings)), [false, true]);
