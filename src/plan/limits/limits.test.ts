import fc from "fast-check";
import { expect, test } from "vitest";
import { describeLimits, whyNotWritable, widens } from "./limits.ts";

const writable = (path, limits) => whyNotWritable(path, [limits]) === undefined;

test.each([
  ["src/auth", "src/auth/a/b.ts", "src/authors.ts"],
  ["src/auth/", "src/auth/.env.example", "lib/src/auth/a.ts"],
  ["./src/**", "src/.hidden/a.ts", "srcs/a.ts"],
  ["/src", "src/a.ts", "lib/src/a.ts"],
  ["*.lock", "a/b/.c.lock", "a/lock"],
  ["./*.md", "README.md", "docs/a.md"],
  ["src\\auth\\**", "src/auth/a.ts", "src/a.ts"],
  ["app/[id]/page.tsx", "app/[id]/page.tsx", "app/i/page.tsx"],
  ["app\\[id]\\page.tsx", "app/[id]/page.tsx", "app/i/page.tsx"],
  ["app/\\[id\\]/*.tsx", "app/[id]/page.tsx", "app/i/page.tsx"],
  ["app/(shop)/[[...slug]]/**", "app/(shop)/[[...slug]]/page.tsx", "app/shop/s/page.tsx"],
  ["src/*.{ts,tsx}", "src/a.tsx", "src/a.js"],
  ["src/*.[ch]", "src/a.h", "src/a.o"],
  ["c++/$lib/+page (1).ts", "c++/$lib/+page (1).ts", "cc/$lib/+page 1.ts"],
  ["docs/cafe\u0301", "docs/caf\u00e9/план 1.md", "docs/cafe/a.md"],
  ["src/../docs", "docs/a.md", "src/a.ts"],
])("%s matches %s and not %s", (glob, inside, outside) => {
  expect([writable(inside, { only: [glob] }), writable(outside, { only: [glob] })]).toEqual([true, false]);
  expect([writable(inside, { never: [glob] }), writable(outside, { never: [glob] })]).toEqual([false, true]);
});

test("a plain name allows only the one at the top, but forbids it at any depth and in any case", () => {
  expect(writable("vendor/src/a.ts", { only: ["src"] })).toBe(false);
  expect(writable("packages/a/Dist/a.js", { never: ["dist"] })).toBe(false);
});

test("a glob with ! is an exception, and . is the whole project", () => {
  expect(["src/a.ts", "src/gen/a.ts"].map((path) => writable(path, { only: ["src", "!src/gen"] }))).toEqual([
    true,
    false,
  ]);
  expect(["a/b.md", "a/b.ts"].map((path) => writable(path, { never: [".", "!*.md"] }))).toEqual([true, false]);
});

test("every set of limits must allow a path, and the reason names the one that does not", () => {
  const limits = [{ only: [] }, { only: ["src"] }, { never: ["*.lock"] }];
  expect(whyNotWritable("src/a.ts", limits)).toBeUndefined();
  expect(whyNotWritable("a.ts", limits)).toBe("a.ts may not be written: the limits say only src.");
  expect(whyNotWritable("src/a.lock", limits)).toContain("never *.lock");
});

test.each([
  [{}, { only: ["src"], never: ["dist"], never_run: ["rm"] }, false],
  [{ only: ["src/**"] }, { only: ["./src/auth/*.ts", "src/"] }, false],
  [{ never: ["src/gen"] }, { never: ["src"] }, false],
  [{ never_run: ["git push"] }, { never_run: ["git"] }, false],
  [{ outside: ["npm install"] }, {}, false],
  [{ only: ["src"] }, { only: [] }, true],
  [{ only: ["src"] }, { only: ["src", "docs"] }, true],
  [{ only: ["src"] }, { only: ["src/../docs"] }, true],
  [{ never: ["dist"] }, { never: ["./dist"] }, true],
  [{ never: ["dist"] }, { never: ["dist", "!dist/a"] }, true],
  [{ never_run: ["git"] }, { never_run: ["gi"] }, true],
  [{}, { outside: ["npm install"] }, true],
])("that going from %j to %j widens is %s", (was, now, expected) => {
  expect(widens(was, now)).toBe(expected);
});

test("limits that are said not to widen allow no path that was barred", () => {
  const globs = [
    "a",
    "a/",
    "./a",
    "A",
    "a/b",
    "a/**",
    "a/*",
    "**/b",
    "*.x",
    "a/*.x",
    "**",
    "b/a",
    "!a/b",
    "!b",
    "!B",
    "!./a",
  ];
  const list = fc.array(fc.constantFrom(...globs), { maxLength: 2 });
  const names = ["a", "b", "A", "B", "c.x"];
  const paths = names.flatMap((one) => [one, ...names.flatMap((two) => [`${one}/${two}`, `${one}/${two}/c.x`])]);
  const property = fc.property(fc.constantFrom("only", "never"), list, list, (key, before, after) => {
    const [was, now] = [{ [key]: before }, { [key]: after }];
    if (!widens(was, now)) expect(paths.filter((path) => writable(path, now) && !writable(path, was))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("only the limits that are set are described", () => {
  expect(describeLimits({ only: ["a", "b"], never: [], outside: ["npm i"] })).toEqual([
    "Write only: a, b",
    "Run outside the sandbox: npm i",
  ]);
});
