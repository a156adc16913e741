import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folder, git } from "../../../../test/support/folders.ts";
import { hunks } from "./hunks.ts";

test("a change has three lines around it, and its place in the whole file", () => {
  const was = [..."abcdefghijk"].map((line) => `${line}\n`).join("");
  expect(hunks(was, was.replace("f", "F"))).toBe("@@ -3,7 +3,7 @@\n c\n d\n e\n-f\n+F\n g\n h\n i\n");
});

test("git applies the hunks between any two texts", () => {
  const text = fc.string({
    unit: fc.constantFrom("a\n", "a\n", "b\n", "\n", "a", "c\r\n"),
    maxLength: 14,
    size: "max",
  });
  const cases = fc
    .sample(fc.tuple(text, text, text, text), { seed: 1, numRuns: 500 })
    .map(([head, old, fresh, tail], name) => ({ name, was: head + old + tail, now: head + fresh + tail }))
    .filter(({ was, now }) => was !== now);
  const patch = cases.map(({ name, was, now }) => `--- a/${name}\n+++ b/${name}\n${hunks(was, now)}`).join("");
  const root = folder({ patch, ...Object.fromEntries(cases.map(({ name, was }) => [name, was])) });
  git(root, "apply", "--whitespace=nowarn", "patch");
  expect(cases.map(({ name }) => readFileSync(join(root, `${name}`), "utf8"))).toEqual(cases.map(({ now }) => now));
});
