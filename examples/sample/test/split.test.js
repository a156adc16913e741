import assert from "node:assert/strict";
import { test } from "node:test";
import { split } from "../src/split.js";

test("everyone pays the same where the bill divides evenly", () => {
  assert.deepEqual(split(9000, ["Ana", "Ben"]), [
    { name: "Ana", cents: 4500 },
    { name: "Ben", cents: 4500 },
  ]);
});

test("a bill needs someone to pay it", () => {
  assert.throws(() => split(9000, []), /at least one person/);
});
