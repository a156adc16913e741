import assert from "node:assert/strict";
import { parse } from "../src/parse.js";

assert.deepEqual(parse('"one\ntwo",x\n,""\n'), [["one\ntwo", "x"], ["", ""]]);
assert.deepEqual(parse('a,b\n"""",'), [["a", "b"], ['"', ""]]);
assert.deepEqual(parse(""), []);
