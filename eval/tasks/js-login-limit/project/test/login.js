import assert from "node:assert/strict";
import { createApp } from "../src/app.js";

const app = createApp();
const statuses = [0, 1, 2, 3].map((now) => app({ path: "/login", address: "a", now, password: "guess" }).status);
assert.deepEqual(statuses, [401, 401, 401, 429]);
