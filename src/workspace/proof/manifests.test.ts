import { describe, expect, test } from "vitest";
import { halvesOf, isManifest } from "./manifests.ts";

/** Which part a change is, going by the half that holds it. */
function partOf(path, before, after) {
  const { onlyCode, onlyTests } = halvesOf(path, before, after, (name) => name === "go");
  if (onlyCode === after && onlyTests === before) return "code";
  return onlyCode === before && onlyTests === after ? "tests" : "both";
}

// In each text, OLD becomes NEW.
describe.each(["\n", "\r\n"])("with lines that end in %j", (end) => {
  test.each([
    ["package.json", '{"scripts":{"test":"OLD"}}', "tests"],
    ["package.json", '{"scripts":{"pretest:unit":"OLD"}}', "tests"],
    ["package.json", '{"scripts":{"go":"OLD"}}', "tests"],
    ["package.json", '{"scripts":{"unit":"vitest OLD"}}', "tests"],
    ["package.json", '\xef\xbb\xbf{\n  "jest": {"roots":["OLD"]}\n}\n', "tests"],
    ["package.json", '{"scripts":{"build":"OLD","latest":"OLD"}}', "code"],
    ["package.json", '{"devDependencies":{"jest":"OLD"}}', "code"],
    ["package.json", '{"scripts":{"test":"OLD"', "code"],
    ["pyproject.toml", '[tool.pytest.ini_options]\n\naddopts = [\n  "OLD",\n]\n[project]\n', "tests"],
    ["pyproject.toml", '[project]\n  [ tool.pytest.ini_options ]\n  addopts = "OLD"', "tests"],
    ["pyproject.toml", '[tool]\npytest.ini_options.addopts = "OLD"\n', "tests"],
    ["pyproject.toml", '[[tool.mypy.overrides]]\nmodule = "OLD"\n', "tests"],
    ["pyproject.toml", '[tool.pytest.ini_options]\n\n[project]\ndependencies = ["pytest==OLD"]\n', "code"],
    ["setup.cfg", "[tool:pytest]\naddopts = OLD\n", "tests"],
    ["setup.cfg", "[tool:pytest]\n[options.extras_require]\ndev = OLD\n", "code"],
    ["a/Cargo.toml", "[package]\nautotests = OLD\n", "tests"],
    ["Cargo.toml", '[[test]]\npath = "OLD"\n', "tests"],
    ["Cargo.toml", '[[test]]\n[dependencies]\nserde = "OLD"\n', "code"],
    [".cargo/config.toml", '[target.x]\nrunner = "OLD"\n', "tests"],
    [".npmrc", "script-shell=OLD\n", "tests"],
    [".npmrc", "save-exact=OLD\n", "code"],
    ["Makefile", "test: app\n\techo\n\n# Then:\n\tOLD\n", "tests"],
    ["Makefile", "unit:\n\tpytest OLD\n", "tests"],
    ["Makefile", "TESTS = a \\\nOLD\n", "tests"],
    ["Makefile", "CFLAGS = -DNDEBUG OLD\n", "tests"],
    ["Makefile", "test:\n\t./run\n\napp: OLD.c\n\tcc OLD.c\nCFLAGS = OLD\n", "code"],
    ["justfile", "check:\n    OLD\n", "tests"],
    ["CMakeLists.txt", "add_test(\n  NAME OLD\n)\n", "tests"],
    ["CMakeLists.txt", "add_test(NAME a)\nadd_library(OLD)\n", "code"],
    ["pom.xml", "<plugin>\n<id>maven-surefire-plugin</id>\n<skip>OLD</skip>\n</plugin>\n", "tests"],
    ["pom.xml", "<plugin>\n<id>OLD</id>\n</plugin>\n<plugin>surefire</plugin>\n", "code"],
    ["build.gradle.kts", "tasks.test {\n  filter {\n  }\n  OLD\n}\n", "tests"],
    ["vite.config.ts", "export default {\n  test: {\n    exclude: [OLD],\n  },\n};\n", "tests"],
    ["vite.config.ts", "export default {\n  test: {\n  },\n  base: OLD,\n};\n", "code"],
  ])("a change in %s, %j, is %s", (path, text, part) => {
    const before = text.replaceAll("\n", end);
    expect([isManifest(path), partOf(path, before, before.replaceAll("OLD", "NEW"))]).toEqual([true, part]);
  });
});

test.each([
  ["pyproject.toml", (code, tests) => `[project]\nversion = ${code}\n\n[tool.pytest]\naddopts = ${tests}\n`],
  ["Makefile", (code, tests) => `app:\n\tcc ${code}\ntest:\n\trun ${tests}\n`],
  ["package.json", (version, test) => `${JSON.stringify({ version, scripts: { test } }, undefined, 2)}\n`],
])("a change to both parts of %s is split", (path, textOf) => {
  expect(halvesOf(path, textOf("1", "a"), textOf("2", "b"), () => false)).toEqual({
    onlyCode: textOf("2", "a"),
    onlyTests: textOf("1", "b"),
  });
});

test.each([
  ["pyproject.toml", "[project]", "[project]\n\n[tool.pytest]\nx = 1"],
  [".cargo/config.toml", "", '[target.x]\nrunner = "true"\n'],
])("a table for the runner that is added to %s is all tests", (path, before, after) => {
  expect(partOf(path, before, after)).toBe("tests");
});

test.each(["config.toml", "my-package.json", "src/vite.ts"])("%s is no manifest", (path) => {
  expect(isManifest(path)).toBe(false);
});
