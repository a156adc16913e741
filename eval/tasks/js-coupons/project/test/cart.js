import assert from "node:assert/strict";
import { total } from "../src/cart.js";

const items = [{ name: "tea", cents: 500, quantity: 2 }];
assert.equal(total(items), 1000);
assert.equal(total(items, { percent: 10 }), 900);
assert.equal(total(items, { cents: 150 }), 850);
