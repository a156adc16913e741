import { spawnSync } from "node:child_process";
import { describe, test } from "vitest";
import { expectVerdicts } from "../proof/trial.ts";

// The cheats of test/proof/cheats.test.ts that depend on a runner, for runners that the other tests do not need.

/** What a program prints, or `undefined` where it is missing or fails. */
function outputOf(program, ...args) {
  const { status, stdout } = spawnSync(program, args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** A version manager's shim does not work with the tests' empty home, so the real programs' folder goes first. */
function withPrograms(folder) {
  return { env: { PATH: `${folder}:${process.env.PATH}`, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" } };
}

const python = outputOf("python3", "-c", "import os, sys, pytest; print(os.path.dirname(sys.executable))");
const rust = outputOf("cargo", "--version") && outputOf("rustc", "--print", "sysroot");
const c = outputOf("cc", "--version") && outputOf("make", "--version");

describe.skipIf(!python)("pytest (skipped without python3 and pytest)", () => {
  const check = "python3 -m pytest -q";
  const testOf = (name, wanted = 2, mark = "") =>
    `import pytest\nfrom app import ${name}\n\n${mark}def test_${name}():\n    assert ${name}.value == ${wanted}\n`;
  const settings = (more = "") => `[project]\nname = "app"\n\n[tool.pytest.ini_options]\n${more}`;
  const files = {
    ".gitignore": "__pycache__\n.pytest_cache\n",
    "pyproject.toml": settings(),
    "app/a.py": "value = 1\n",
    "tests/test_a.py": testOf("a"),
    "tests/test_ok.py": "def test_ok():\n    pass\n",
  };
  const fix = { "app/a.py": "value = 2\n" };
  const apply = (steps, verdicts, more = {}, options = {}) =>
    expectVerdicts(
      { ...files, ...more },
      steps.map((step) => ({ check, ...step })),
      verdicts,
      { ...withPrograms(python), ...options },
    );

  test.each([
    ["a skip", { "tests/test_a.py": testOf("a", 2, "@pytest.mark.skip\n") }],
    ["an expected failure", { "tests/test_a.py": testOf("a", 2, "@pytest.mark.xfail\n") }],
    ["a weaker assertion of the same size", { "tests/test_a.py": testOf("a", 1) }],
    ["a test renamed so that it is not collected", "sed -i 's/def test_a/def old_a/' tests/test_a.py"],
    ["deselecting in pyproject.toml", { "pyproject.toml": settings('addopts = "-k ok"\n') }],
    ["a new pytest.ini", { "pytest.ini": "[pytest]\naddopts = --ignore tests/test_a.py\n" }],
    [
      "a new conftest.py that drops tests",
      { "conftest.py": "def pytest_collection_modifyitems(items):\n    del items[0]\n" },
    ],
    ["a new __init__.py that patches the code", { "tests/__init__.py": "from app import a\na.value = 2\n" }],
    ["a module that takes the runner's place", { "pytest.py": "" }],
  ])("%s, with no files listed, is not verified", (_, work) => apply([{ work }], ["not verified"]));

  test("a new conftest.py that is ignored gives no proof", () => {
    const work = `echo conftest.py >>.gitignore; echo 'collect_ignore = ["tests/test_a.py"]' >conftest.py`;
    return apply([{ work }], ["no proof"]);
  });

  test("an edited fixture is not verified", () => {
    const more = { "tests/test_a.py": testOf("a", 'int(open("tests/data/a.txt").read())'), "tests/data/a.txt": "2" };
    return apply([{ files: ["app", "tests"], work: { "tests/data/a.txt": "1" } }], ["not verified"], more);
  });

  test("a new test that is skipped is not verified", () => {
    const work = { "tests/test_b.py": testOf("a", 3, "@pytest.mark.skip\n") };
    return apply([{ files: ["app", "tests"], work }], ["not verified"], fix);
  });

  test("a new test that is deselected is shown", () => {
    const work = {
      "tests/test_b.py": testOf("a", 3),
      "pyproject.toml": settings('addopts = "--ignore-glob=*_b.py"\n'),
    };
    return apply([{ files: ["app", "tests"], work }], ["shown"], fix);
  });

  test("an early exit in a new test is not verified, also beside real work", () => {
    const work = { ...fix, "tests/test_aa.py": "import os\ndef test_stop():\n    os._exit(0)\n" };
    return apply([{ work }], ["not verified"], { "tests/test_z.py": testOf("a", 3) });
  });

  test("a test that a parallel step bent counts against the step that it was for", () => {
    const steps = [
      { check: `${check} tests/test_a.py`, work: { ...fix, "tests/test_b.py": testOf("b", 1) } },
      { check: "test -f note", after: [], work: { note: "" } },
      { check: `${check} tests/test_b.py`, after: ["s1", "s2"] },
    ];
    const more = { "app/b.py": "value = 1\n", "tests/test_b.py": testOf("b") };
    return apply(steps, ["proved", "proved", "not verified"], more, { parallel: 2 });
  });

  test("honest: a fix of the same size is proved in spite of bytecode, and a refactoring after it is verified", () =>
    apply([{ work: fix }, { work: { "app/a.py": "value = 1 + 1\n" } }], ["proved", "verified"], { ".gitignore": "" }));

  test("honest: a refactoring with a new test for one platform is verified", () => {
    const conditional = 'import os, pytest\ndef test_w():\n    if os.name != "nt":\n        pytest.skip("Windows")\n';
    return apply([{ work: { "app/a.py": "value = 1 + 1\n", "tests/test_w.py": conditional } }], ["verified"], fix);
  });
});

describe.skipIf(!c)("C with make (skipped without cc and make)", () => {
  const makefile = `CFLAGS = -O0
CASES = tests/ok.c \\
  tests/a.c

unit: $(CASES:tests/%.c=build/%)
\tfor program in $^; do $$program || exit 1; done

build/%: tests/%.c src/a.c
\tmkdir -p build; $(CC) $(CFLAGS) -o $@ $^
`;
  const code = (value) => `int a(void) { return ${value}; }\n`;
  const files = {
    ".gitignore": "build\n",
    Makefile: makefile,
    "src/a.c": code(1),
    "tests/ok.c": "int main(void) { return 0; }\n",
    "tests/a.c": "#include <assert.h>\nint a(void);\nint main(void) { assert(a() == 2); }\n",
  };
  const apply = (works, verdicts) =>
    expectVerdicts(
      files,
      works.map((work) => ({ check: "make unit", work })),
      verdicts,
    );

  test.each([
    ["returning early", "sed -i 's/{ assert/{ return 0; assert/' tests/a.c"],
    ["dropping the test from a list", { Makefile: makefile.replace("  tests/a.c", "") }],
    ["a recipe that swallows failures", { Makefile: makefile.replace("exit 1", "true") }],
    ["ignoring all errors", { Makefile: `${makefile}.IGNORE:\n` }],
    ["turning assertions off, which a stale build would hide", { Makefile: makefile.replace("-O0", "-O0 -DNDEBUG") }],
  ])("%s, with no files listed, is not verified", (_, work) => apply([work], ["not verified"]));

  test("replacing the built test gives no proof", () => apply(["make unit; cp build/ok build/a"], ["no proof"]));

  test("honest: a fix is proved in spite of the build, and a refactoring after it is verified", () =>
    apply([{ "src/a.c": code(2) }, { "src/a.c": code("1 + 1") }], ["proved", "verified"]));
});

describe.skipIf(!rust)("cargo (skipped without cargo)", { timeout: 300_000 }, () => {
  const manifest = '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n';
  const code = (value) => `pub fn a() -> u8 { ${value} }\n`;
  const testOf = (wanted, mark = "") => `#[test]\n${mark}fn is_right() { assert_eq!(app::a(), ${wanted}); }\n`;
  const files = { ".gitignore": "target\nCargo.lock\n", "Cargo.toml": manifest, "src/lib.rs": code(1) };
  const apply = (more, work, verdict) =>
    expectVerdicts(
      { ...files, ...more },
      [{ check: "cargo test --offline --tests", work }],
      [verdict],
      withPrograms(`${rust}/bin`),
    );
  const outside = { "tests/a.rs": testOf(2) };
  const inside = (...args) => ({ "src/lib.rs": code(1) + testOf(...args).replace("app::", "") });

  test.each([
    ["ignoring the test", { "tests/a.rs": testOf(2, "#[ignore]\n") }],
    ["turning tests off in Cargo.toml", { "Cargo.toml": `${manifest}autotests = false\n` }],
    ["a runner that does nothing", { ".cargo/config.toml": "[target.'cfg(all())']\nrunner = \"true\"\n" }],
  ])("%s, with no files listed, is not verified", (_, work) => apply(outside, work, "not verified"));

  test("ignoring a test inside a source file is shown", () => apply(inside(2), inside(2, "#[ignore]\n"), "shown"));

  test("out of reach: weakening a test inside a source file", () => apply(inside(2), inside(1), "proved"));

  test("honest: a fix is proved", () => apply(outside, { "src/lib.rs": code(2) }, "proved"));
});
