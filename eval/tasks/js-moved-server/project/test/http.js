import assert from "node:assert/strict";
import { socketOptions } from "../src/http.js";

assert.deepEqual(socketOptions({ port: 1, timeoutMs: 500 }), { port: 1, idleMs: 500 });
