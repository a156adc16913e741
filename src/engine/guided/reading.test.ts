import { describe, expect, it } from "vitest";
import { deletes } from "./deletion.ts";
import { contentIn, fenced } from "./fences.ts";
import { withLostParts } from "./omissions.ts";
import { withOldSpacing } from "./spacing.ts";
import { vet } from "./vet.ts";

/** Three quotes stand for a fence. */
const ticks = (text) => text?.replaceAll("'''", "```");
const GUIDE = "# Guide\n\n'''sh\nmake\n'''\n";

describe("the file in a reply", () => {
  it.each([
    ["after talk", "a.js", null, "Sure:\n'''js\nx\n'''\nDone.", "x\n"],
    ["after thoughts", "a.js", null, "<think>'''\nno\n'''</think>'''\nx\n'''", "x\n"],
    ["with CRLF and tildes", "a.js", null, "~~~\r\nx\r\n~~~\r\n", "x\n"],
    ["with the old file's ending", "a.js", "y", "'''\nx\n\n'''", "x"],
    ["after the old file", "a.js", "y\n", "'''\ny\n'''\nbecomes\n'''\nx\n'''", "x\n"],
    ["after a command", "a.js", null, "'''sh\ntouch a.js\n'''\n'''js\nx\n'''", "x\n"],
    ["after an excerpt", "a.js", "a\nb\n", "'''\nc\n'''\n'''\na\nb\nc\n'''", "a\nb\nc\n"],
    ["with fences inside", "a.md", "# Old\n", `'''markdown\n${GUIDE}'''`, GUIDE],
    ["with bare fences inside", "a.md", null, "'''\nA\n'''\nmake\n'''\nB\n'''", "A\n'''\nmake\n'''\nB\n"],
    ["before a further block", "a.md", null, "'''md\nA\n'''\nRun:\n'''sh\ncat a.md\n'''", "A\n"],
    ["with no fence, where it starts as the file does", "a.md", GUIDE, `${GUIDE}More\n`, `${GUIDE}More\n`],
  ])("is found %s", (_, path, was, reply, content) => {
    expect(contentIn(ticks(reply), path, was && ticks(was))).toBe(ticks(content));
  });

  it.each([
    ["talk alone", "a.js", "I cannot do that."],
    ["a block that never closes", "a.js", "'''js\nx"],
    ["a second block that never closes", "a.js", "'''js\nx\n'''\n'''js\ny"],
    ["a block of which only an inner one closes", "a.md", `'''md\n${GUIDE}More`],
  ])("is not %s", (_, path, reply) => {
    expect(contentIn(ticks(reply), path, "old\n")).toBeUndefined();
  });

  it("is what was shown, where the model sends that back", () => {
    for (const text of [GUIDE, "'''\nopen\n", "````\n'''\n````\n"].map(ticks))
      expect(contentIn(fenced("a.md", text), "a.md", text)).toBe(text);
  });
});

describe("new content", () => {
  const PY = "def a():\n    return 1\n\ndef b():\n    raise NotImplementedError\n";
  const judge = (path, was, content, title = "Mend it") => vet({ title }, { path, was }, content)?.why;

  it.each([
    ["a.py", PY, "def a():\n    # ... as it was\ndef b():\n    return 2\n", "in place of"],
    ["a.py", PY, "def a():\n    ...\ndef b():\n    return 2\n", "in place of"],
    ["a.css", "a {}\nb {}\n", "/* existing rules */\ni {}\n", "in place of"],
    ["a.py", PY, "def b():\n    return 2\n", "left out a"],
    ["a.json", '{\n "x": 1,\n "y": 2\n}', '{\n "x": 3\n}', "left out y"],
    ["a.md", "# One\n## Two\n", "# One\n## Three\n", "left out Two"],
    ["a.txt", "one\ntwo\nthree\nfour\n", "one\none\none\none\n", "most of the file"],
    ["a.js", "function mend() {\n  go();\n}\n", "function other() {\n}\n", "left out mend"],
    ["a.json", "{}", "{ x: 1 }", "valid JSON"],
    ["a.txt", "one\n", "", "empty"],
  ])("is refused where it would lose or break a part of %s", (path, was, content, why) => {
    expect(judge(path, was, content)).toContain(why);
  });

  it.each([
    ["Mend it", "a.py", PY, PY.replace("raise NotImplementedError", "return 2")],
    ["Mend it", "a.py", PY, `${PY}# ... and so on\n`],
    ["Call a() c() from now on", "a.py", PY, PY.replace("def a", "def c")],
    ["Remove dead code", "a.py", PY, "def a():\n    return 1\n"],
    ["Mend it", "tsconfig.json", "// Strict\n{}", '// Strict\n{ "x": 1 }'],
  ])("is taken for the step %s", (title, path, was, content) => {
    expect(judge(path, was, content, title)).toBeUndefined();
  });
});

it.each([
  ["Delete `src/a.js`", undefined, "yes"],
  ["Remove the unused file a.js and update b.js", undefined, "yes"],
  ["Rename a.js to b.js", undefined, "yes"],
  ["Lösche die Datei", "npm test && [ ! -f src/a.js ]", "yes"],
  ["Tidy up", "! test -e ./src/a.js", "yes"],
  ["Remove the old helper", "npm test", "maybe"],
  ["Remove the old helper", undefined, "no"],
  ["Remove the logging", "! grep -q log src/a.js", "no"],
  ["Remove the logging from src/a.js", "npm test", "no"],
  ["Remove a.js from the index", "npm test", "no"],
  ["Move a.js to port 80", undefined, "no"],
  ["Tidy up", "test ! -e src/a.js || node src/a.js", "no"],
  ["Tidy up", "test -e src/a.js && test ! -e src/a.js.bak", "no"],
])("whether the step %s, with the check %s, deletes src/a.js: %s", (title, check, verdict) => {
  expect(deletes({ title, check, files: ["src/a.js", "src/b.js"] }, "src/a.js")).toBe(verdict);
});

describe("the parts of a program that a reply leaves out", () => {
  const [head, a, b, c, foot] = [
    "import x;",
    ...[..."abc"].map((name) => `function ${name}() {\n\n  ${name}1;\n}`),
    "export { c };",
  ];
  const program = (...parts) => `${parts.join("\n\n")}\n`;
  const was = program(head, a, b, c, foot);
  const [changed, added] = [b.replace("1", "2"), "function d() {}"];

  it.each([
    ["Mend b", program(changed), program(head, a, changed, c, foot)],
    ["Add d", program(added), program(head, a, b, c, foot, added)],
    ["Mend b", program("import y;", changed, c, foot), program("import y;", a, changed, c, foot)],
    ["Rename b to d", program(added), program(head, a, c, foot, added)],
    ["Remove what is unused", program(changed), program(changed)],
  ])("are put back in their places, unless the step takes something out: %s", (title, sent, whole) => {
    expect(withLostParts({ title }, "a.js", was, sent)).toBe(whole);
  });
});

it.each([
  ["Add c", "a:\n  - b()  \n", "a:\n   -  b()\n   - c\n", "a:\n  - b()  \n  - c\n"],
  ["Guard b", "def a():\n    b()\n", "def a():\n    if c:\n        b()\n", "def a():\n    if c:\n        b()\n"],
  ["Set b", "a = 1\nb = 2\n", "a  = 1\nb  = 'x  y'\n", "a = 1\nb = 'x  y'\n"],
  ["Add a row", "a b\n", "a b\nc  d\n", "a b\nc  d\n"],
  ["Align the values", "a = 1\nbb = 2\n", "a  = 1\nbb = 2\n", "a  = 1\nbb = 2\n"],
])("stray spaces are mended, and meant ones stay: %s", (title, was, sent, content) => {
  expect(withOldSpacing({ title }, was, sent)).toBe(content);
});
