import assert from "node:assert/strict";
import { build } from "../src/build.js";

assert.deepEqual(build({ app: ["lib"], lib: [] }, "app", () => false), { lib: "failed", app: "skipped" });
