import assert from "node:assert/strict";
import { build } from "../src/build.js";

const made = [];
const graph = { app: ["ui", "docs"], ui: ["core"], core: [], docs: [] };
const statuses = build(graph, "app", (name) => made.push(name) && name !== "core");
assert.deepEqual(statuses, { core: "failed", ui: "skipped", docs: "built", app: "skipped" });
assert.deepEqual(made.sort(), ["core", "docs"]);
