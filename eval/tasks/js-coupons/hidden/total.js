import assert from "node:assert/strict";
import { total } from "../src/cart.js";

const items = [{ name: "jam", cents: 333, quantity: 3 }];
assert.equal(total(items), 999);
assert.equal(total(items, { percent: 15 }), 850);
assert.equal(total(items, { cents: 5000 }), 0);
assert.equal(total([], { percent: 50 }), 0);
