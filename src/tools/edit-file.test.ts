import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { project } from "../../test/support/file-tools.ts";
import { put } from "../../test/support/folders.ts";

describe("matching", () => {
  it("writes replacement patterns as plain characters", async () => {
    const p = project({ f: "a x b" });
    expect(await p.edit("f", "x", "$& $$ $1")).toMatchObject({ ok: true, writes: ["f"] });
    expect(p.text("f")).toBe("a $& $$ $1 b");
  });

  it("shows the nearest text where nothing matches", async () => {
    const functions = Array.from({ length: 200 }, (_, n) => `function step${n}() {\n\treturn total + ${n};\n}\n`);
    const p = project({ f: functions.join("") });
    const { ok, text } = await p.edit("f", "function step150() {\n    return total + 150;\n}", "");
    expect(ok).toBe(false);
    expect(text).toContain("from line 451:\nfunction step150() {\n\treturn total + 150;\n}");
  });

  it("shows a bounded part of one huge line", async () => {
    const p = project({ f: `${"a=1;".repeat(100_000)}launch(rocket);${"b=2;".repeat(100_000)}` });
    const { text } = await p.edit("f", "launch( rocket );", "");
    expect(text).toContain("launch(rocket);");
    expect(text.length).toBeLessThan(1000);
  });

  it("names the lines of several matches, and replaces them only with all", async () => {
    const p = project({ f: "let a\nlet b\n" });
    expect((await p.edit("f", "let", "var")).text).toMatch(/2 times.*\nline 1: let a\nline 2: let b/);
    expect(p.text("f")).toBe("let a\nlet b\n");
    await p.edit("f", "let", "var", true);
    expect(p.text("f")).toBe("var a\nvar b\n");
  });

  it("takes overlapping matches as ambiguous", async () => {
    expect((await project({ f: "aaa" }).edit("f", "aa", "b")).text).toContain("matches 2 times");
  });

  it("refuses an empty old_text, and an edit that changes nothing", async () => {
    const p = project({ f: "a" });
    expect((await p.edit("f", "", "b")).invalid).toContain("write_file");
    expect((await p.edit("f", "a", "a")).text).toContain("nothing to change");
  });
});

describe("bytes", () => {
  it.each([
    ["p\r\nq\r\n", "p", "r\ns", "r\r\ns\r\nq\r\n"],
    ["p\r\nq\r\n", "p\r\nq", "r\r\ns", "r\r\ns\r\n"],
    ["p\r\nq", "q", "q\nr", "p\r\nq\r\nr"],
    ["p\rq\r", "p\nq", "r\ns\nt", "r\rs\rt\r"],
    ["a\r\nb\nc\r\nd\n", "a\nb\nc\nd", "A\nb\nc\nD", "A\r\nb\nc\r\nD\n"],
    ["a\nb\r\nc\n", "b\n", "", "a\nc\n"],
    ["\ufeffa\n", "a", "b", "\ufeffb\n"],
  ])("in %j, replacing %j with %j gives %j", async (before, old, text, after) => {
    const p = project({ f: before });
    await p.edit("f", old, text);
    expect(p.text("f")).toBe(after);
  });

  it.each([
    ["utf16le", "\ufeffПривет, мир\r\n", "мир", "свет 🌍"],
    ["utf16be", "\ufeffhello world\n", "world", "世界"],
    ["utf16le", "hello world", "world", "мир"],
    ["utf16be", "Привет, мир\n", "мир", "свет"],
    ["utf16le", "一二三四五六\n七八九\n", "七", "十"],
    ["windows-1252", "Le café est fermé\n", "café", "thé à 5 €"],
    ["windows-1252", "// Não há configuração\nlet a = “ação”;\n", "ação”", "opção”"],
    ["windows-1252", "Größe der Straße\n", "Größe", "Länge"],
    ["windows-1251", "x = 1 # Привет\n", "Привет", "Пока"],
    ["windows-1251", "// Проверка пароля пользователя\nint a;\n", "пароля", "имени"],
    ["koi8-r", "Это простой текст на русском языке, и он не очень длинный.\n", "простой", "новый"],
    ["windows-1250", "Zażółć gęślą jaźń, to jest się że nie wiadomo który dzień.\n", "jaźń", "łąkę"],
    ["iso-8859-15", "# coding: iso-8859-15\nprice = '5 €'\n", "5 €", "6 €"],
    ["shift_jis", "// これは日本語のテキストです。表示します。\n", "日本語", "英語"],
    ["shift_jis", "a = '日本語'\n", "日本語", "英語"],
    ["gbk", "// 这是一个中文的文件，我们在这里测试。\n", "中文", "英文"],
    ["euc-kr", "// 이것은 한국어로 된 파일입니다. 여기에서 시험합니다.\n", "한국어", "영어"],
  ])("reads and edits %s: %j", async (encoding, before, old, text) => {
    const p = project({ f: iconv.encode(before, encoding) });
    expect((await p.read("f")).text).toBe(before.replace("\ufeff", "").replaceAll("\r", ""));
    await p.edit("f", old, text);
    expect(p.bytes("f")).toEqual(iconv.encode(before.replace(old, text), encoding));
  });

  it("keeps a byte that is no character, even inside the match", async () => {
    const line = (word) => `# coding: shift_jis\n# 日本語の${word}`;
    const file = (word) =>
      Buffer.concat([iconv.encode(line(word), "cp932"), Buffer.of(0xed, 0x40), Buffer.from(" b\n")]);
    const p = project({ f: file("名前") });
    expect((await p.read("f")).text).toBe(`${line("名前")}\ufffd@ b\n`);
    await p.edit("f", "名前\ufffd@ b", "住所\ufffd@ b");
    expect(p.bytes("f")).toEqual(file("住所"));
  });

  it("keeps the bytes of UTF-8 that a stray byte makes look like a code page", async () => {
    const file = (word) => Buffer.concat([Buffer.from(`привет ${word} `), Buffer.of(0xff), Buffer.from(" мир\n")]);
    const p = project({ f: file("old") });
    await p.edit("f", "old", "new");
    expect(p.bytes("f")).toEqual(file("new"));
  });

  it("refuses a character that the encoding cannot hold", async () => {
    const before = Buffer.from("Le café est fermé\n", "latin1");
    const p = project({ f: before });
    expect((await p.edit("f", "caf", "→")).text).toContain('Windows-1252, which cannot hold "→" (U+2192)');
    expect(p.bytes("f")).toEqual(before);
  });

  it("changes only the matched bytes of Unicode text", async () => {
    const p = project();
    const text = fc
      .array(fc.constantFrom("ab ", "é", "я", "世", "🌍", "\n", "\r\n", "\t", "$&"))
      .map((a) => a.join(""));
    const forms = fc.tuple(fc.constantFrom("utf8", "utf16le", "utf16be"), fc.constantFrom("", "\ufeff"));
    const property = fc.asyncProperty(forms, text, text, async ([encoding, bom], head, tail) => {
      const file = (middle) => iconv.encode(`${bom}start ${head}${middle}${tail}`, encoding);
      put(p.root, { f: file("<old>") });
      p.context.seen.clear();
      await p.edit("f", "<old>", "né🌍");
      expect(p.bytes("f")).toEqual(file("né🌍"));
    });
    await fc.assert(property, { seed: 4, numRuns: 100 });
  });

  it("changes only the matched bytes, whatever the bytes around them", async () => {
    const p = project();
    const noise = fc.array(fc.oneof(fc.integer({ min: 32, max: 255 }), fc.constantFrom(10, 13)), { size: "medium" });
    const property = fc.asyncProperty(noise, noise, async (head, tail) => {
      const file = (middle) => Buffer.from([...head, ...Buffer.from(` ${middle} `), ...tail]);
      put(p.root, { f: file("<old>") });
      p.context.seen.clear();
      await p.edit("f", "<old>", "newer");
      expect(p.bytes("f")).toEqual(file("newer"));
    });
    await fc.assert(property, { seed: 4, numRuns: 100 });
  });

  it("keeps the executable bit, a symbolic link and a hard link", async () => {
    const p = project({ "run.sh": "echo a\n" });
    fs.chmodSync(join(p.root, "run.sh"), 0o750);
    p.link("soft", "run.sh");
    expect((await p.edit("soft", "a", "b")).writes).toEqual(["run.sh"]);
    fs.linkSync(join(p.root, "run.sh"), join(p.root, "hard"));
    await p.edit("run.sh", "echo b", ":");
    expect(fs.readlinkSync(join(p.root, "soft"))).toBe("run.sh");
    expect(p.text("hard")).toBe(":\n");
    expect(fs.statSync(join(p.root, "run.sh")).mode & 0o777).toBe(0o750);
  });
});

describe("write_file", () => {
  it("creates a file and its folders, exactly as given", async () => {
    const p = project();
    expect((await p.write("a/b/c.bat", "x\r\ny")).text).toBe("Created a/b/c.bat.");
    expect(p.text("a/b/c.bat")).toBe("x\r\ny");
  });

  it("keeps the encoding, the BOM and each kept line's end", async () => {
    const p = project({ f: iconv.encode("\ufeffa\r\nb\nc\r\nd", "utf16be") });
    await p.write("f", "A\nnew\nb\nc\nD");
    expect(p.bytes("f")).toEqual(iconv.encode("\ufeffA\r\nnew\r\nb\nc\r\nD", "utf16be"));
  });

  it("does not replace a binary file or a folder", async () => {
    const p = project({ "d/f": Buffer.of(0, 1, 2) });
    expect((await p.write("d/f", "x")).text).toContain("binary file");
    expect((await p.write("d", "x")).text).toContain("is a folder");
    expect((await p.write("new/", "x")).text).toContain("names a folder");
    expect((await p.write("d/f/g", "x")).text).toContain("a part of the path is a file");
  });
});

describe("changes by others", () => {
  it("does not overwrite a file that changed since the model saw it, until it is read again", async () => {
    const p = project({ f: "a\n" });
    await p.read("./f");
    put(p.root, { f: "a\nmine\n" });
    expect((await p.edit("f", "a", "b")).text).toContain("has changed since");
    expect((await p.write(join(p.root, "f"), "b")).text).toContain("has changed since");
    await p.read("f");
    await p.edit("f", "a", "b");
    await p.edit("f", "b", "c");
    expect(p.text("f")).toBe("c\nmine\n");
  });

  it("reads an editor's unsaved text, builds on it, and hands the result back", async () => {
    const written = [];
    const buffers = { read: async () => "a\nunsaved\n", write: async (...args) => written.push(args) };
    const p = project({ f: "a\r\n" }, { buffers });
    expect((await p.read("f")).text).toBe("a\nunsaved\n");
    await p.edit("f", "a\nun", "b\nun");
    expect(p.text("f")).toBe("b\r\nunsaved\r\n");
    expect(written).toEqual([[join(p.root, "f"), "b\nunsaved\n"]]);
  });

  it("keeps the final line end that an editor leaves out", async () => {
    const p = project({ f: "a\n" }, { buffers: { read: async () => "a" } });
    await p.edit("f", "a", "b");
    expect(p.text("f")).toBe("b\n");
  });

  it("uses the disk where the editor fails", async () => {
    const p = project({ f: "a" }, { buffers: { read: () => Promise.reject(new Error("not open")) } });
    expect((await p.read("f")).text).toBe("a");
  });
});

it.each([
  ["price:\u00a0100", "price: 100", "a no-break space (U+00A0) where old_text has a space (U+0020)"],
  ["total\u200b = sum(a)", "total = sum(a)", "a zero-width space (U+200B) where"],
  ["const \u0441ount = 1", "const count = 1", '"\u0441" (U+0441) where old_text has "c" (U+0063)'],
])("names the character by which %j differs", async (line, oldText, words) => {
  const { text } = await project({ f: `first\n${line}\n` }).edit("f", oldText, "x");
  expect(text).toContain(`In line 2, the file has ${words}`);
});
