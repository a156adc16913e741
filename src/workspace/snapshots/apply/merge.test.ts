import fc from "fast-check";
import { expect, test } from "vitest";
import { english } from "../../../text/messages/index.ts";
import { MAX_EDIT_LINES, merge } from "./merge.ts";

async function merged(base, now, wanted, encode = (text) => Buffer.from(text, "latin1")) {
  const result = await merge(encode(base), encode(now), encode(wanted));
  return result.merged?.toString("latin1") ?? { conflict: english(result.conflict) };
}

test.each([
  ["edits far apart", "a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"],
  ["edits to neighbouring lines", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"],
  ["a line added after one that goes", "a\nb\n", "a\nb\nc\n", "a\n", "a\nc\n"],
  ["the same edit on both sides", "a\nb\nc\n", "A\nb\nC\n", "A\nb\nc\n", "A\nb\nC\n"],
  ["mixed line ends and no final newline", "a\r\nb\nc", "A\r\nb\nc", "a\r\nb\nC", "A\r\nb\nC"],
  ["bytes that are not UTF-8", "\xe9\n\xff\n\x81\n", "\xe8\n\xff\n\x81\n", "\xe9\n\xff\n", "\xe8\n\xff\n"],
])("%s merge", async (_, base, now, wanted, result) => {
  expect(await merged(base, now, wanted)).toBe(result);
});

test.each([
  ["different lines added at one place", "a\n", "a\nb\n", "a\nc\n"],
  ["an edit inside lines that go", "a\nb\nc\n", "a\nB\nc\n", ""],
  ["a line added on both sides, on one of them beside an edit", "a\nb\n", "A\nx\nb\n", "a\nx\nb\n"],
  ["a line added after one that loses its end", "a\n", "a", "a\nb\n"],
])("%s clash", async (_, base, now, wanted) => {
  expect(await merged(base, now, wanted)).toEqual({ conflict: expect.stringContaining("would become") });
});

test("a clash shows both sides, at the line where it is now", async () => {
  expect(await merged("a\nб\r\n", "new\na\nв\r\n", "a\n", Buffer.from)).toEqual({
    conflict: "Line 3 is now:\n    в\nand would become:\n    (nothing)",
  });
});

test("of many clashes the first are shown and the rest counted, and a long side is shortened", async () => {
  const file = (word) => Array.from({ length: 8 }, (_, place) => `${word} ${place}\nkept ${place}\n`).join("");
  const { conflict } = await merged(file("base"), file("x".repeat(9000)), file("wanted"));
  expect(conflict.match(/^Line \d+|^Other.*/gm)).toEqual([
    ...[1, 3, 5, 7, 9].map((line) => `Line ${line}`),
    "Other places that clash: 3.",
  ]);
  expect(conflict.length).toBeLessThan(4000);
});

test("UTF-16 merges by its own lines, in either byte order", async () => {
  const little = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  for (const encode of [little, (text) => little(text).swap16()])
    expect(await merged("Ċ\r\nb\r\n", "Ċ!\r\nb\r\n", "Ċ\r\nB\r\n", encode)).toBe(
      encode("Ċ!\r\nB\r\n").toString("latin1"),
    );
});

test("binary files are never merged", async () => {
  expect(await merged("\0\0a\nb\nc", "\0\0A\nb\nc", "\0\0a\nb\nC")).toEqual({
    conflict: expect.stringContaining("binary"),
  });
});

test("a rewrite too large to diff still merges with an edit outside it", async () => {
  const body = (word) => Array.from({ length: MAX_EDIT_LINES }, (_, n) => `${word}${n}\n`).join("");
  expect(await merged(`a\n${body("x")}z\n`, `A\n${body("x")}z\n`, `a\n${body("y")}z\n`)).toBe(`A\n${body("y")}z\n`);
});

test("edits to different lines always merge into both", async () => {
  const fate = fc.constantFrom("same", "now", "wanted");
  await fc.assert(
    fc.asyncProperty(fc.array(fate, { maxLength: 30 }), async (fates) => {
      const text = (...sides) => fates.map((side, n) => `${sides.includes(side) ? side : "line"} ${n}\n`).join("");
      expect(await merged(text(), text("now"), text("wanted"))).toBe(text("now", "wanted"));
    }),
    { seed: 4, numRuns: 300 },
  );
});
