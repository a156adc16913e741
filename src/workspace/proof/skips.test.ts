import { expect, test } from "vitest";
import { skipsIn } from "./skips.ts";

test.each([
  ['it.skip("a", () => {});', 1],
  ['test.only("a", () => {});\nxit("b");', 2],
  ['test("a", { skip: true }, () => {});', 1],
  ["@pytest.mark.xfail\ndef test_a():", 1],
  ['def test_a():\n    pytest.skip("later")', 1],
  ['if True:\n    pytest.skip("later")', 1],
  ["#[ignore]", 1],
  ["@pytest.mark.skipif(WINDOWS)", 0],
  ['if WINDOWS:\n    self.skipTest("no links")', 0],
  ['if testing.Short() {\n\tt.Skip("slow")\n}', 0],
  ["if (windows) t.skip();\nt.skip();", 1],
  ["process.exit(1); list.skip(2);", 0],
])("%j has %i skips that hold everywhere", (text, count) => {
  expect(skipsIn(text)).toHaveLength(count);
});
