import assert from "node:assert/strict";
import { loadSettings } from "../src/settings.js";

assert.deepEqual(loadSettings(), { port: 8080, timeoutMs: 30_000 });
assert.deepEqual(loadSettings({ timeout: 0 }), { port: 8080, timeoutMs: 0 });
assert.deepEqual(loadSettings({ port: 1, timeout: 9, timeoutMs: 5 }), { port: 1, timeoutMs: 5 });
