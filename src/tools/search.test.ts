import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { project } from "../../test/support/file-tools.ts";
import { folder, put, repository } from "../../test/support/folders.ts";

const FILES = {
  ".gitignore": "node_modules/\n*.log\n",
  ".config/tool.ts": "word\n",
  "app/[id]/page.ts": "word\n",
  "node_modules/dep/index.ts": "word\n",
  "src/a.ts": "one\r\nword\r\n",
  "src/deep/b.md": "word\n",
  "src/run.log": "word\n",
};

describe.each([
  ["with git", repository],
  ["without git", folder],
])("%s", (_, make) => {
  it("lists dotfiles, but not .git or what is ignored", async () => {
    const p = project(make(FILES));
    const all = [".config/tool.ts", ".gitignore", "app/[id]/page.ts", "src/a.ts", "src/deep/b.md"];
    const expected = [
      [undefined, all],
      [".", all],
      ["**/*", all],
      ["*.ts", [".config/tool.ts", "app/[id]/page.ts", "src/a.ts"]],
      ["src", ["src/a.ts", "src/deep/b.md"]],
      ["src/*", ["src/a.ts"]],
      ["b.md", ["src/deep/b.md"]],
      ["./src/**/*.{md,log}", ["src/deep/b.md"]],
      ["{app,src}/**/*.ts", ["app/[id]/page.ts", "src/a.ts"]],
      [join(p.root, "src/*.ts"), ["src/a.ts"]],
      ["app/[id]/*", ["app/[id]/page.ts"]],
      ["node_modules/dep/**", ["node_modules/dep/index.ts"]],
    ];
    for (const [glob, paths] of expected)
      expect((await p.call("list_files", { glob })).text.split("\n"), glob).toEqual(paths);
  });

  it("searches the same files", async () => {
    const p = project(make(FILES));
    const search = async (args) => (await p.call("search", { pattern: "^word$", ...args })).text;
    expect(await search({ path: "src" })).toBe("src/a.ts:2:word\nsrc/deep/b.md:1:word");
    expect(await search({ glob: "!*.ts" })).toBe("src/deep/b.md:1:word");
    expect(await search({ glob: "./src/*.ts" })).toBe("src/a.ts:2:word");
    expect(await search({ glob: "src/deep" })).toBe("src/deep/b.md:1:word");
    expect(await search({ path: "src", glob: "deep/*" })).toBe("src/deep/b.md:1:word");
    expect(await search({ path: "src/run.log" })).toBe("src/run.log:1:word");
    expect(await search({ pattern: "repositoryformatversion" })).toContain("No matches");
  });
});

it("is not blinded by an ignore file above the project", async () => {
  for (const above of [folder(), repository()]) {
    put(above, { ".gitignore": "*\n", "app/src/f": "word" });
    const p = project(join(above, "app"));
    expect((await p.call("list_files")).text).toBe("src/f");
    expect((await p.call("search", { pattern: "word", path: "src" })).text).toBe("src/f:1:word");
  }
});

it("follows the repository's ignore rules in one of its packages", async () => {
  const root = repository({ ".gitignore": "dist\n", "pkg/a": "", "pkg/dist/a": "" });
  expect((await project(join(root, "pkg")).call("list_files")).text).toBe("a");
});

it("takes a pattern and a path as data", async () => {
  const p = project({ "-v": "--version\nf(x\n$(touch made)\n" });
  expect((await p.call("search", { pattern: "--version", path: "-v" })).text).toBe("-v:1:--version");
  expect((await p.call("search", { pattern: "f(x" })).text).toMatch(/plain text.*\n-v:2:f\(x$/);
  expect((await p.call("search", { pattern: "(?<=touch )made" })).text).toBe("-v:3:$(touch made)");
});

it("bounds the matches and each line", async () => {
  const p = project({ a: `${"x".repeat(1_000_000)}\n`, b: "x\n".repeat(5000) });
  const { text } = await p.call("search", { pattern: "x" });
  expect(text.length).toBeLessThan(3000);
  expect(text).toMatch(/There are more matches.*$/);
});

it("folds a long listing into folders", async () => {
  const paths = Array.from({ length: 700 }, (_, n) => `src/${n % 2 ? "odd" : "even"}/${n}`);
  const p = project({ README: "", ...Object.fromEntries(paths.map((path) => [path, ""])) });
  expect((await p.call("list_files")).text).toMatch(
    /^README\nsrc\/even\/ \(350 files\)\nsrc\/odd\/ \(350 files\)\n\[701 files/,
  );
  expect((await p.call("list_files", { glob: "src/odd" })).text).toMatch(/^src\/odd\/1\n.*50 more lines left out/s);
});

it("finds and lists a tracked file under an ignore rule, once, but follows no tracked link", async () => {
  const outside = folder({ "gen.js": "needle outside" });
  const root = repository({ "out/gen.js": "needle\n", "out/.env": "needle", "lib/gen.js": "" });
  put(root, { ".gitignore": "out\nlib\n", "out/untracked.js": "needle\n" });
  fs.rmSync(join(root, "lib"), { recursive: true });
  fs.symlinkSync(outside, join(root, "lib"));
  const { call } = project(root);
  expect((await call("search", { pattern: "needle" })).text).toBe("out/gen.js:1:needle");
  expect((await call("search", { pattern: "needle", path: "out" })).text).toBe(
    "out/gen.js:1:needle\nout/untracked.js:1:needle",
  );
  expect((await call("list_files", { glob: "*.js" })).text).toBe("out/gen.js");
});

it("shows a match in the middle of a long line with the text around it", async () => {
  const { call } = project({ f: `${"я".repeat(6000)} the needle here ${"ю".repeat(6000)}\n` });
  expect((await call("search", { pattern: "needle" })).text).toMatch(
    /^f:1:\[…\]я{50,60} the needle here ю{70,90}\[…\]$/,
  );
});
