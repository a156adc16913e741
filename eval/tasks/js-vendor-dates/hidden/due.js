import assert from "node:assert/strict";
import { dueDate } from "../src/due.js";

assert.equal(dueDate("2023-11-30", 3), "2024-02-29");
assert.equal(dueDate("2024-02-29", 12), "2025-02-28");
assert.equal(dueDate("2025-08-31", 1), "2025-09-30");
assert.equal(dueDate("2025-12-01", 1), "2026-01-01");
