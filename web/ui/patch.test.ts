import { expect, it } from "vitest";
import { piecesOf, readPatch } from "./patch.ts";

const part = (hunk) => `diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n${hunk}\n`;

it("lists a file once where someone else edited it between two changes, and numbers each side", () => {
  const [file, ...others] = readPatch(part("@@ -3,2 +3,1 @@\n-a\n b") + part("@@ -9,1 +9,2 @@\n c\n+d"));
  expect([file.added, file.removed, others]).toEqual([1, 1, []]);
  const lines = file.lines.map(({ kind, number = "" }) => `${kind}${number}`);
  expect(lines).toEqual(["removed3", "same3", "edited", "same9", "added10"]);
});

it("pairs lines only where as many replace them, and marks words only where lines are alike", () => {
  const [{ lines }] = readPatch(part("@@ -1,4 +1,5 @@\n-a\n-b\n+c\n+d\n e\n-f\n+g\n+h"));
  expect(lines.map(({ counterpart = "." }) => counterpart).join("")).toBe("+c+d-a-b....");
  const marked = (text, other) => piecesOf(text, other).map(({ value, changed }) => (changed ? `[${value}]` : value));
  expect(marked("round(sum, digits)", "round(sum, 2)").join("")).toBe("round(sum, [digits])");
  expect(marked("quite another thing", "round(sum, 2)")).toEqual(["quite another thing"]);
});

it.each([
  ["old mode 100644\nnew mode 100755", "executable"],
  ["old mode 100755\nnew mode 100644", "ordinary"],
  ["new file mode 120000", "link"],
  ["new file mode 100644", undefined],
  ["deleted file mode 100755", undefined],
])("tells what a file became from %j", (modes, became) => {
  expect(readPatch(`diff --git a/run b/run\n${modes}\n`).map((file) => file.became)).toEqual([became]);
});
