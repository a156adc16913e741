import assert from "node:assert/strict";
import { schedule } from "../src/schedule.js";

assert.deepEqual(schedule("2023-12-30", 4), ["2024-01-30", "2024-02-29", "2024-03-30", "2024-04-30"]);
assert.deepEqual(schedule("2025-01-01", 0), []);
