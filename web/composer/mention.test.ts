import { expect, it } from "vitest";
import { completeMention, isLikelyMeant, mentionAt } from "./mention.ts";

/** `|` is the caret. */
function complete(marked, path) {
  const text = marked.replace("|", "");
  const mention = mentionAt(text, marked.indexOf("|"));
  const done = mention && completeMention(text, mention, path);
  return done && `${done.text.slice(0, done.caret)}|${done.text.slice(done.caret)}`;
}

it.each([
  ["@|", "src/", "@src/ |"],
  ["see @lo|gn now", "login.ts", "see @login.ts |now"],
  ['(@"my d|', "my docs/план 1.md", '(@"my docs/план 1.md" |'],
  ['@"my d|ocs" now', "app/[id].tsx", '@"app/[id].tsx" |now'],
  ["a@b.ex|", "b.example", undefined],
  ["@a.ts:10|", "a.ts", undefined],
  ["@done |", "done", undefined],
])("completes %s with %s", (marked, path, expected) => {
  expect(complete(marked, path)).toBe(expected);
});

it.each([
  ["tax", "src/billing/Tax-rates.ts", true],
  ["lgn", "src/auth/login.ts", true],
  ["s/lgn", "src/auth/login.ts", true],
  ["", "src/", true],
  ["override", "docs/overview/provider.md", false],
  ["override", "overview-provider.md", false],
  ["param", "src/parse-arguments.ts", false],
])("whether Enter after @%s takes %s", (query, path, taken) => {
  expect(isLikelyMeant(query, path)).toBe(taken);
});
