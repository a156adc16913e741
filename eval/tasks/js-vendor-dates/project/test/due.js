import assert from "node:assert/strict";
import { dueDate } from "../src/due.js";

assert.equal(dueDate("2025-01-15", 1), "2025-02-15");
assert.equal(dueDate("2025-01-31", 1), "2025-02-28");
