import { expect, test } from "vitest";
import { toolResult } from "./tool-calls.ts";

const command = { id: "1", tool: "run_command", args: { command: "make" } };
const diffsOf = (diff) =>
  toolResult(command, { ok: true, output: "", files: [], diff }, "/project").content.map(
    ({ path, oldText, newText }) => [path, oldText, newText],
  );

test("each hunk becomes a diff with its exact text, and a binary file none", () => {
  const diff = String.raw`diff --git a/logo.png b/logo.png
new file mode 100644
Binary files /dev/null and b/logo.png differ
diff --git a/my docs/план.md b/my docs/план.md
--- a/my docs/план.md
+++ b/my docs/план.md
@@ -1,2 +1,2 @@
--- a rule
+++ a sum
 kept
@@ -20,1 +20,1 @@
-last
\ No newline at end of file
+last
diff --git "a/say \"hi\"" "b/say \"hi\""
deleted file mode 100644
--- "a/say \"hi\""
+++ /dev/null
@@ -1,1 +0,0 @@
-hi
`;
  expect(diffsOf(diff)).toEqual([
    ["/project/my docs/план.md", "-- a rule\nkept\n", "++ a sum\nkept\n"],
    ["/project/my docs/план.md", "last", "last\n"],
    ['/project/say "hi"', "hi\n", ""],
  ]);
});

test("a diff that arrives cut costs only the file in which it was cut", () => {
  const file = (name, hunk) => `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n${hunk}`;
  const diff = file("long", "@@ -1,900 +1,900 @@\n-one\n[… 9000 characters left out …]\n+two\n");
  expect(diffsOf(diff + file("short", "@@ -1,1 +1,1 @@\n-a\n+b\n"))).toEqual([["/project/short", "a\n", "b\n"]]);
});
