import assert from "node:assert/strict";
import { schedule } from "../src/schedule.js";

assert.deepEqual(schedule("2025-01-31", 2), ["2025-02-28", "2025-03-31"]);
