import assert from "node:assert/strict";
import { format } from "../src/format.js";

assert.equal(format([["one\ntwo", 'a "b"'], ["plain text", ""]]), '"one\ntwo","a ""b"""\nplain text,\n');
assert.equal(format([]), "");
