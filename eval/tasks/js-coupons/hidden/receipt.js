import assert from "node:assert/strict";
import { receipt } from "../src/receipt.js";

const items = [{ name: "jam", cents: 333, quantity: 3 }];
assert.equal(receipt(items, { cents: 5000 }), "3 x jam 9.99\nDiscount -9.99\nTotal 0.00");
assert.equal(receipt(items, { percent: 0 }), "3 x jam 9.99\nTotal 9.99");
assert.equal(receipt(items), "3 x jam 9.99\nTotal 9.99");
