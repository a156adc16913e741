import assert from "node:assert/strict";
import { order } from "../src/order.js";

const listed = order({ app: ["ui", "db"], ui: ["core"], db: ["core"], core: [], other: [] }, "app");
assert.deepEqual([listed[0], listed.slice(1, -1).sort(), listed.at(-1)], ["core", ["db", "ui"], "app"]);
assert.throws(() => order({ top: ["x"], x: ["y"], y: ["x"] }, "top"), { message: "Cycle: x -> y -> x" });
