import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { project } from "../../test/support/file-tools.ts";
import { PROJECT_TOOLS } from "./index.ts";

const numbered = (lines) => Array.from({ length: lines }, (_, n) => `line ${n + 1}\n`).join("");

it("returns a file of 40 KB whole and as it is", async () => {
  const text = numbered(4200);
  expect((await project({ f: text }).read("f")).text).toBe(text);
});

it("pages through a long file with nothing lost or doubled", async () => {
  const p = project({ f: numbered(12_000) });
  let whole = "";
  for (let offset = 1; offset; ) {
    const { text } = await p.read("f", { offset });
    expect(text.length).toBeLessThan(50_200);
    whole += text.slice(0, text.lastIndexOf("["));
    offset = Number(/offset (\d+)/.exec(text)?.[1]);
  }
  expect(whole).toBe(numbered(12_000));
});

it("says which lines a part is, and where the file ends", async () => {
  const p = project({ f: "a\nb\nc", empty: "" });
  expect((await p.read("f", { offset: 2, limit: 1 })).text).toBe(
    "b\n[Lines 2-2; the file has 3 lines. Read on with offset 3.]",
  );
  expect((await p.read("f", { offset: 3 })).text).toBe("c\n[Lines 3-3; the file has 3 lines.]");
  expect(await p.read("f", { offset: 4 })).toMatchObject({ ok: false, text: "f (3 lines) ends before line 4." });
  expect(await p.read("empty", { offset: 1, limit: 100 })).toMatchObject({ ok: true, text: "[The file is empty.]" });
});

it("pages a file that is too large to edit", async () => {
  const p = project({ f: `${`${"я".repeat(50)}\r\n`.repeat(170_000)}конец\r\n` });
  expect((await p.read("f", { offset: 170_001 })).text).toBe("конец\n[Lines 170001-170001; the file has 17 MB.]");
  expect((await p.edit("f", "конец", "end")).text).toContain("too large to change (17 MB; the limit is 16 MB)");
});

it("cuts one line of many gigabytes", async () => {
  const p = project({ f: "x".repeat(200_000) });
  fs.truncateSync(join(p.root, "f"), 8 * 1024 ** 3);
  const { text } = await p.read("f");
  expect(text).toContain("Line 1 is cut after 50,000 characters");
  expect(text.length).toBeLessThan(50_200);
});

it("answers clearly for what is not a text file, and never opens a pipe", async () => {
  const p = project({ "d/a.bin": Buffer.from("\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0", "latin1") });
  execFileSync("mkfifo", [join(p.root, "pipe")]);
  expect((await p.read("d/a.bin")).text).toContain("binary file (16 bytes)");
  expect((await p.read("d")).text).toContain("is a folder");
  expect((await p.read("nope")).text).toContain("does not exist");
  expect((await p.read("pipe")).text).toContain("is a pipe");
  expect((await p.write("pipe", "x")).text).toContain("is a pipe");
  expect((await p.call("search", { pattern: "x", path: "pipe" })).text).toContain("is a pipe");
  expect((await p.call("search", { pattern: "x" })).text).toContain("No matches");
});

it("keeps the file tools' share of every request small", () => {
  const specs = PROJECT_TOOLS.filter(({ effect }) => effect !== "command").map(({ name, description, schema }) => ({
    name,
    description,
    schema,
  }));
  expect(JSON.stringify(specs).length).toBeLessThan(1700);
});
