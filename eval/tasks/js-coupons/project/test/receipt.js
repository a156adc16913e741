import assert from "node:assert/strict";
import { receipt } from "../src/receipt.js";

const items = [{ name: "tea", cents: 500, quantity: 2 }];
assert.equal(receipt(items, { cents: 150 }), "2 x tea 10.00\nDiscount -1.50\nTotal 8.50");
