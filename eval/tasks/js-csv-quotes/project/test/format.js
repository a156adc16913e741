import assert from "node:assert/strict";
import { format } from "../src/format.js";

assert.equal(format([["a", "b,c"]]), 'a,"b,c"\n');
