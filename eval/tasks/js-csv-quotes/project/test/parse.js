import assert from "node:assert/strict";
import { parse } from "../src/parse.js";

assert.deepEqual(parse('a,"b,c"\n'), [["a", "b,c"]]);
assert.deepEqual(parse('"say ""hi""",d\n'), [['say "hi"', "d"]]);
