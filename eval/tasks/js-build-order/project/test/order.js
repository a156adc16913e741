import assert from "node:assert/strict";
import { order } from "../src/order.js";

assert.deepEqual(order({ app: ["lib"], lib: ["gen"], gen: [] }, "app"), ["gen", "lib", "app"]);
assert.throws(() => order({ a: ["b"], b: ["a"] }, "a"), { message: "Cycle: a -> b -> a" });
