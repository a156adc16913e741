import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { compileGlob } from "./glob-matcher.ts";

test.each([
  ["{src/**,*.{md,txt}}", "src/a/b", "docs/a.md"],
  ["**/!(*.test).ts", "src/a.ts", "src/a.test.ts"],
  ["v+([0-9]).?(d.)ts", "v12.d.ts", "v.ts"],
  ["{1..3}[[:digit:]][!a]", "20b", "20a"],
  ["**/[id]/?", "app/[id]/🙂", "app/x/a"],
  ["{{name}}/\\*", "{{name}}/*", "{{name}}/a"],
  ["[z-a]{a,(", "[z-a]{a,(", "b{a,("],
])("%s matches %s and not %s", (glob, inside, outside) => {
  expect([inside, outside].map(compileGlob(glob))).toEqual([true, false]);
});

test("usual globs match what picomatch matches", () => {
  const some = (...pieces) => fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 3 });
  const name = some("a", "b", "-", "*a", "?", "[ab]", "{a,b-}").map((pieces) => pieces.join(""));
  const glob = fc.tuple(fc.constantFrom("", "**/", "a/**/", "*/"), name, fc.constantFrom("", "*", "/**/b", "/*"));
  const path = some("a", "b", "aa", "ab", "b-", ".a", "bba").map((names) => names.join("/"));
  const property = fc.property(glob, fc.array(path, { minLength: 20 }), (parts, paths) => {
    const theirs = picomatch(parts.join(""), { dot: true });
    expect(paths.filter(compileGlob(parts.join("")))).toEqual(paths.filter((one) => theirs(one)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("globs on which a regular expression would never end get an answer", () => {
  const globs = ["*a", "**/*a/", "{a,a}", "+(a|aa)", "!(b)", "{a,"].map((piece) => `${piece.repeat(40)}b`);
  const paths = ["a".repeat(100), "a/".repeat(100)];
  expect(globs.flatMap((glob) => paths.filter(compileGlob(glob)))).toEqual([]);
});
