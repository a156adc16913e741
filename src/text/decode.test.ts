import { join } from "node:path";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { project, webServer } from "../../test/support/file-tools.ts";
import { readSettingsFile } from "../agent/settings/file.ts";
import { parsePlan } from "../plan/file/parse.ts";
import { fetchPage } from "../tools/web-page.ts";
import { decodeText } from "./decode.ts";

describe.each([
  ["utf8", "Шаг 步 🌍"],
  ["utf16le", "Шаг 步 🌍"],
  ["utf16be", "Шаг 步 🌍"],
  ["utf32le", "Шаг 步 🌍"],
  ["utf32be", "Шаг 步 🌍"],
  ["win1252", "Adicionar validação à página — “já”"],
  ["win1252", "Größe prüfen"],
  ["win1252", "Don’t break the login – it’s fragile"],
  ["win1250", "Dodać obsługę błędów"],
  ["macintosh", "Vérifier la clé"],
  ["cp850", "Größe prüfen und Änderungen übernehmen"],
  ["win1251", "Добавить ограничение в API"],
  ["cp866", "Добавить ограничение"],
  ["koi8-r", "Добавить ограничение"],
  ["gbk", "添加登录限制，更新测试"],
  ["big5", "新增登入限制，更新測試"],
  ["shift_jis", "ログインに制限を追加する"],
  ["euc-jp", "ログインに制限を追加する"],
  ["euc-kr", "로그인에 제한을 추가한다"],
])("%s, as in %j,", (encoding, words) => {
  const boms = encoding.startsWith("utf") ? [false, true] : [false];

  test.each(boms)("reads the same as a plan, a project file, a page and settings (BOM: %s)", async (addBOM) => {
    const encode = (text) => iconv.encode(text, encoding, { addBOM });
    const plan = encode(`1. ${words}\r\n`);
    const p = project({ plan, settings: encode(JSON.stringify({ never: [words] })) });
    const { url } = await webServer((_, response) => response.end(plan));

    expect(parsePlan(new Uint8Array(plan)).steps[0].title).toBe(words);
    expect((await p.read("plan")).text).toBe(`1. ${words}\n`);
    expect((await fetchPage(new URL(url), {})).text).toBe(`1. ${words}\n`);
    expect((await readSettingsFile(join(p.root, "settings"))).written.never).toEqual([words]);
    await p.edit("plan", words, `${words}\n2. ${words}`);
    expect(p.bytes("plan")).toEqual(encode(`1. ${words}\r\n2. ${words}\r\n`));
  });
});

test("a declared charset decides, unless it is unknown or the bytes are valid UTF-8", () => {
  const bytes = iconv.encode("Добавить ограничение", "cp866");
  expect(decodeText(bytes, "koi8-r")).toBe(iconv.decode(bytes, "koi8-r"));
  expect(decodeText(bytes, "no-such")).toBe("Добавить ограничение");
  expect(decodeText(Buffer.from("café"), "iso-8859-1")).toBe("café");
});

test("UTF-16 that ends in half a character is not edited, since a write would lose that byte", async () => {
  const p = project({ f: Buffer.concat([Buffer.from("\ufeffsome text\n", "utf16le"), Buffer.of(10)]) });
  expect((await p.edit("f", "some", "more")).text).toContain("binary file");
});

test.each([
  ["cp1251", "// Считаем сумму заказа без налога"],
  ["cp866", "// Считаем сумму заказа без налога"],
  ["cp932", "// 注文の合計金額を計算します"],
])("one comment in %s is read right among pages of English code", (encoding, comment) => {
  const code = "export function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n".repeat(
    40,
  );
  expect(decodeText(iconv.encode(`${code}${comment}\n${code}`, encoding))).toContain(comment);
});
