import fc from "fast-check";
import { expect, it } from "vitest";
import { changedWords } from "./changed-words.ts";

const FILLER = "and so it goes on ".repeat(20);
const written = (was, now) =>
  changedWords(was, now)
    ?.map(({ kind, text }) => ({ kept: text, removed: `[-${text}]`, added: `[+${text}]` })[kind])
    .join("");

it("shows a changed phrase whole, and leaves out what is far from any change", () => {
  expect(written(`${FILLER}for one day ${FILLER}now`, `${FILLER}for an hour ${FILLER}later`)).toBe(
    "… so it goes on and so it goes on for [-one day][+an hour] and so it goes on and so it goes on … on and so it goes on and so it goes on [-now][+later]",
  );
});

it("shows a long addition whole", () => {
  const added = "New words here. ".repeat(40);
  expect(written(FILLER, FILLER + added)).toMatch(new RegExp(`^… .{20,40}\\[\\+${added}\\]$`));
});

it("gives up on texts with little in common", () => {
  expect(changedWords("Sign the letter", "Deploy everything now")).toBeUndefined();
});

it("loses no word of short texts", () => {
  const text = fc
    .array(fc.constantFrom("a", "bb", "ж", " ", " ", "\n", "."), { maxLength: 30 })
    .map((all) => all.join(""));
  const property = fc.property(text, text, text, (start, was, now) => {
    const words = changedWords(start + was, start + now);
    const without = (kind) => words.flatMap((part) => (part.kind === kind ? [] : part.text)).join("");
    if (words) expect([without("added"), without("removed")]).toEqual([start + was, start + now]);
  });
  fc.assert(property, { seed: 1 });
});
