import assert from "node:assert/strict";
import { loadSettings } from "../src/settings.js";

assert.deepEqual(loadSettings({ timeout: 2 }), { port: 8080, timeoutMs: 2000 });
