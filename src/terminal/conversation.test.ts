import { stripVTControlCharacters } from "node:util";
import { visibleWidth } from "@earendil-works/pi-tui";
import fc from "fast-check";
import { expect, test } from "vitest";
import { foldTranscript } from "../present/transcript.ts";
import { Conversation } from "./conversation.ts";

const itemsOf = (events) =>
  foldTranscript(
    [],
    events.map((event, seq) => ({ ...event, seq, at: 0 })),
  );
const textOf = (lines) => stripVTControlCharacters(lines.join("\n"));
const drawn = (events) => textOf(new Conversation().draw(itemsOf(events), 60));

const called = (tool, args, result) => [
  { type: "move", text: "", calls: [{ id: "1", tool, args }] },
  { type: "call_ended", call: "1", ok: true, output: "", files: [], ...result },
];

test("whatever the text and the width, every line fits and holds no control code but a style", () => {
  const pieces = [
    "漢字",
    "👩‍👩‍👧",
    "é",
    "word ",
    "\t",
    "\n",
    "\r",
    "\b",
    "\x1b[2J",
    "\x1b",
    "\x9b",
    "| a |\n|-|\n",
    "> - ",
    "```",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
  const property = fc.property(texts, fc.integer({ min: 20, max: 80 }), (text, width) => {
    const step = { id: text, title: text, details: text, check: text, status: "pending" };
    const plan = { title: text, notes: text, limits: { only: [text] }, steps: [step] };
    const events = [
      { type: "message", text, attachments: [text] },
      { type: "plan", plan, fresh: true },
      { type: "move", text, calls: [] },
      ...called(text, { path: text }, { ok: false, output: text, diff: text }),
      { type: "notice", level: "warning", text },
    ];
    for (const line of new Conversation().draw(itemsOf(events), width)) {
      expect(visibleWidth(line)).toBeLessThanOrEqual(width);
      expect(line.replace(/\p{Cc}\[[\d;]*m/gu, "")).not.toMatch(/\p{Cc}/u);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});

test("a command's long output keeps both ends until it is unfolded", () => {
  const output = Array.from({ length: 30 }, (_, index) => `line ${index + 1}`).join("\n");
  const items = itemsOf(called("run_command", { command: "make" }, { output }));
  const conversation = new Conversation();
  expect(textOf(conversation.draw(items, 60))).toContain("line 2\n  │ … 24 more lines (ctrl+o)\n  │ line 27");
  conversation.toggleOutput();
  expect(textOf(conversation.draw(items, 60))).toContain("line 15");
});

test("a diff names each file, and keeps lines that look like headers", () => {
  const diff = `diff --git a/empty file b/empty file
new file mode 100644
diff --git a/run.sh b/run.sh
old mode 100644
new mode 100755
diff --git a/a.sql b/a.sql
--- a/a.sql
+++ b/a.sql
@@ -1,1 +1,1 @@
--- a comment
+++ a sum
`;
  expect(drawn(called("run_command", { command: "make" }, { diff })).split("\n  │ ")).toEqual([
    "● run_command make",
    "empty file (new)",
    "run.sh",
    "old mode 100644",
    "new mode 100755",
    "a.sql",
    "@@ -1,1 +1,1 @@",
    "--- a comment",
    "+++ a sum",
  ]);
});

test("a very long session shows its latest items, and says how many it leaves out", () => {
  const messages = Array.from({ length: 5000 }, (_, index) => ({ type: "message", text: `${index}`, attachments: [] }));
  expect(drawn(messages)).toMatch(/^… 4,700 earlier items not shown\n\n› 4700\n[\s\S]*› 4999$/);
});

test("thoughts take one line until they are unfolded", () => {
  const items = itemsOf([{ type: "move", text: "Yes.", thoughts: "**Weighing it**\n\nAt length.", calls: [] }]);
  const conversation = new Conversation();
  expect(textOf(conversation.draw(items, 60))).toMatch(/^∴ Thoughts: Weighing it +\(ctrl\+o\)\n\n +Yes\.\s*$/);
  conversation.toggleOutput();
  expect(textOf(conversation.draw(items, 60))).toContain("At length.");
});
