import assert from "node:assert/strict";
import { test } from "node:test";
import { formatAmount, parseAmount } from "../src/money.js";

test("an amount is read as cents, and written with two decimals", () => {
  assert.equal(parseAmount("12.5"), 1250);
  assert.equal(formatAmount(1250), "12.50");
});

test("a word is not an amount", () => {
  assert.throws(() => parseAmount("twelve"), /Not an amount/);
});
