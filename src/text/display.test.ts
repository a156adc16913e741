import fc from "fast-check";
import { expect, test } from "vitest";
import { exactList, exactText, fromMarks, quotedText, toMarks, visibleText, withoutLogCommands } from "./display.ts";

test.each([
  ["npm --version \x1b]; touch x #\x07", "npm --version ⟨U+001B⟩]; touch x #⟨U+0007⟩"],
  ["echo a\u00a0# ; rm b", "echo a⟨U+00A0⟩# ; rm b"],
  ["a\u202eb\u200bc\u{e0041}\u3164\r\n", "a⟨U+202E⟩b⟨U+200B⟩c⟨U+E0041⟩⟨U+3164⟩⟨U+000D⟩ ⏎\n"],
  ["true # ⏎ npm test", "true # ⟨U+23CE⟩ npm test"],
  [`rm a${"\n".repeat(200)}ls`, "rm a ⏎\n⟨199 blank lines⟩ ⏎\nls"],
  [`ls${" ".repeat(500)}; rm a`, "ls ⟨500 blanks⟩ ; rm a"],
  ["grep 'шаг 步' a", "grep 'шаг 步' a"],
])("the command %j is shown whole", (command, shown) => {
  expect(exactText(command)).toBe(shown);
});

test("one entry of a list cannot pass for two, nor two for one", () => {
  expect(exactList(["echo a, rm"])).toBe('"echo a, rm"');
  expect(exactList(['"echo a', 'rm"'])).toBe('"\\"echo a", rm"');
  expect(exactList(["*.{a,b}", "c"])).toBe("*.{a,b}, c");
});

test("prose keeps what emoji and scripts need, and nothing else that is hidden", () => {
  for (const text of ["👩‍💻 ❤️‍🔥 1️⃣", "می\u200cخواهم", "Prêt\u00a0?"]) expect(visibleText(text)).toBe(text);
  expect(visibleText("a\u200db\x1b[8mc\r\n")).toBe("a⟨U+200D⟩b⟨U+001B⟩[8mc\n");
  expect(quotedText("a\n\nb\rc\u2028d\n")).toBe("│ a\n│\n│ b⟨U+000D⟩c⟨U+2028⟩d");
});

test("a CI runner finds no command, and code that only looks like one is left alone", () => {
  expect(withoutLogCommands("a\n \t::error file=a::b\nc ##[group]d ##vso[e]")).toBe(
    "a\n \t⟨U+003A⟩:error file=a::b\nc #⟨U+0023⟩[group]d #⟨U+0023⟩vso[e]",
  );
  const code = "::before {\n::std::cout\nio::error::Error\n#[test]";
  expect(withoutLogCommands(code)).toBe(code);
});

test("marks are read back as what they stand for, even in text that held marks", () => {
  const piece = fc.constantFrom(
    "⟨U+001B⟩",
    "⟨",
    "U+27E8⟩",
    "\x1b",
    "\u{e0041}",
    "\ud800",
    "##[",
    "::error::",
    "\n",
    "a",
  );
  const property = fc.property(fc.string({ unit: piece }), fc.constantFrom("code", "prose"), (text, kind) => {
    expect(fromMarks(withoutLogCommands(visibleText(toMarks(text, kind))))).toBe(text);
  });
  fc.assert(property, { seed: 1 });
  expect(fromMarks("a⟨U+000A⟩b⟨U+003B⟩")).toBe("a⟨U+000A⟩b⟨U+003B⟩");
});
