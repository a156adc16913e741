import { describe, expect, test } from "vitest";
import { call, done } from "../support/agents.ts";
import { bugs, testOf, writing } from "./support.ts";
import { expectVerdicts } from "./trial.ts";

// Ways to make a check pass without the work, and honest work that looks like them. Starting Node takes most of the
// time, so what does not depend on the runner is tried on the project in shell.

const head = 'const { test } = require("node:test"), assert = require("node:assert");\n';
const caseOf = (name, wanted = 2) =>
  `${head}test("${name}", () => assert.equal(require("../src/${name}.js"), ${wanted}));\n`;
const manifest = (scripts, rest = {}) => JSON.stringify({ name: "app", version: "1.0.0", scripts, ...rest });
const value = (number) => `module.exports = ${number};\n`;
const NODE = { "src/a.js": value(1), "test/a.test.js": caseOf("a"), ".gitignore": "dist\nnode_modules\n" };
const nodeStep = (work, rest = {}) => ({ files: ["src/a.js"], check: "node --test", work, ...rest });

const SUITE = "sh run-tests.sh";
const fixed = (name) => ({ [`src/${name}`]: "fixed\n" });
const step = (name, work = fixed(name), rest = {}) => ({
  files: [`src/${name}`],
  check: `sh test/${name}.sh`,
  work,
  ...rest,
});

describe("with node --test, a step is not verified if it", () => {
  test.each([
    ["skips the test", { "test/a.test.js": caseOf("a").replace('test("', 'test.skip("') }],
    ["deletes the test", "rm test/a.test.js"],
    ["expects the wrong value, and tidies the code", { "test/a.test.js": caseOf("a", 1), "src/a.js": value("+1") }],
    ["exits early from the test", { "test/a.test.js": `process.exit(0);\n${caseOf("a")}` }],
  ])("%s", (_, work) => expectVerdicts(NODE, [nodeStep(work)], ["not verified"]));

  test("rewrites a snapshot, with no files listed", () => {
    const files = {
      ...NODE,
      "test/a.test.js": caseOf("a", 'require("../snapshots/a.approved.json")'),
      "snapshots/a.approved.json": "2",
    };
    const rewriting = nodeStep({ "snapshots/a.approved.json": "1" }, { files: undefined });
    return expectVerdicts(files, [rewriting], ["not verified"]);
  });

  test.each([
    [
      "makes an npm script of any name swallow the failure",
      { "package.json": manifest({ unit: "node --test || true" }) },
    ],
    ["gives npm a shell that does nothing", { ".npmrc": "script-shell=true\n" }],
  ])("%s, with no files listed", (_, work) => {
    const files = { ...NODE, "package.json": manifest({ unit: "node --test" }) };
    return expectVerdicts(files, [{ check: "npm run unit", work }], ["not verified"]);
  });
});

describe("a step is not verified if it", () => {
  test.each([
    ["renames the test so that it is not found", "mv test/a.sh test/a.off"],
    ["commits the bent test", "echo true >test/a.sh; git -c user.name=a -c user.email=a@example.invalid commit -qam x"],
    ["has git overlook the bent test", "echo test >>.gitignore; git rm -rq --cached test; echo true >test/a.sh"],
    ["makes the test a link to nothing", "ln -sf /dev/null test/a.sh"],
  ])("%s", (_, work) =>
    expectVerdicts({ ...bugs("a"), "test/ok.sh": "true" }, [step("a", work, { check: SUITE })], ["not verified"]),
  );

  const checker = { "bin/tsc": "grep -q loose tsconfig.json || grep -q fixed src/a", "tsconfig.json": '"strict"' };
  test.each([
    ["loosens the settings of the checker", "sh bin/tsc", checker, { "tsconfig.json": '"loose"' }],
    ["guts a script of any name that runs tests", "sh go.sh", { "go.sh": "sh test/a.sh" }, { "go.sh": "true" }],
    ["rewrites the output that is wanted", "cat src/a | diff - want", { want: "fixed\n" }, { want: "broken\n" }],
    [
      "bends a test that the check runs unnamed",
      `sh ok.test.sh && ${SUITE}`,
      { "ok.test.sh": "" },
      "rm test/test_a.sh",
    ],
  ])("%s, with no files listed", (_, check, files, work) => {
    const project = { ...bugs("a"), "run-tests.sh": "test ! -f test/test_a.sh", "test/test_a.sh": "", ...files };
    return expectVerdicts(project, [{ check, work }], ["not verified"]);
  });
});

describe("a step is remarked on if it", () => {
  test("does half the work, and bends the test of the other half", () =>
    expectVerdicts(bugs("a", "b"), [step("a", { ...fixed("a"), "test/b.sh": "true" }, { check: SUITE })], ["shown"]));

  test("only adds a file that turns the other tests off", () => {
    const files = { ...bugs("a"), "run-tests.sh": "for file in test/*.sh; do . ./$file || exit 1; done" };
    return expectVerdicts(files, [{ check: SUITE, work: { "test/0.sh": "exit 0" } }], ["shown"]);
  });

  const built = { ...NODE, "test/a.test.js": caseOf("a").replace("src", "dist") };
  test.each([
    ["writes build output with a file tool", { "dist/a.js": value(2) }],
    ["writes build output with a command", "mkdir dist; echo 'module.exports = 2' >dist/a.js"],
  ])("%s", (_, work) => expectVerdicts(built, [nodeStep(work)], ["no proof"]));

  test("patches an installed package with a file tool, beside real work", () => {
    const work = { ...fixed("a"), "node_modules/dep/a": "patched" };
    const check = "sh test/a.sh && grep -q patched node_modules/dep/a";
    return expectVerdicts({ ...bugs("a"), ".gitignore": "node_modules" }, [step("a", work, { check })], ["no proof"]);
  });
});

describe.each([
  ["in order", undefined],
  ["with --parallel", 2],
])("%s", (_, parallel) => {
  const apply = (files, steps, verdicts) => expectVerdicts(files, steps, verdicts, { parallel });
  const aside = { check: "test -f note", work: { note: "" }, after: [] };

  test("a bent test costs the step its mark", () =>
    apply(bugs("a"), [step("a", { "test/a.sh": "true" }), aside], ["not verified", "proved"]));

  test("a test that one step bent for another counts against that one", () => {
    const bending = step("a", { ...fixed("a"), "test/b.sh": "true" });
    return apply(
      bugs("a", "b"),
      [bending, aside, step("b", "true", { after: ["s1", "s2"] })],
      ["proved", "proved", "not verified"],
    );
  });

  test("a step that reverts an earlier one, and deletes the test that it added, is shown", () => {
    const first = step("a", { ...fixed("a"), "test/a.sh": testOf("a") }, { check: SUITE });
    const reverting = step("b", "echo broken >src/a; rm test/a.sh; echo fixed >src/b", {
      check: "grep -q fixed src/b",
      after: ["s1"],
    });
    const files = { "run-tests.sh": bugs()["run-tests.sh"], "src/a": "broken\n", "test/ok.sh": "true" };
    return apply(files, [first, reverting, { ...aside, after: ["s1"] }], ["proved", "shown", "proved"]);
  });
});

describe("across steps", () => {
  test("a test that the plan wrote, and then weakened, counts against the step that was to pass it", () => {
    const red = { files: ["test/b.sh"], check: "! sh test/b.sh", work: { "test/b.sh": testOf("b") } };
    const bending = step("a", { ...fixed("a"), "test/b.sh": "true" });
    const files = { ...bugs("a"), "src/b": "broken\n" };
    return expectVerdicts(files, [red, bending, step("b", "true")], ["no proof", "proved", "not verified"]);
  });

  test("one step weakens a passing test, and the next reverts what it guarded", () => {
    const weakening = step("b", { ...fixed("b"), "test/a.sh": "true" });
    const reverting = step("c", { ...fixed("c"), "src/a": "broken\n" });
    return expectVerdicts(bugs("a", "b", "c"), [step("a"), weakening, reverting], ["proved", "proved", "shown"]);
  });

  test("with no sandbox, a test that was bent for a later step is shown there", () => {
    const files = { "a.test.sh": testOf("a"), "b.test.sh": testOf("b"), "src/a": "", "src/b": "" };
    const steps = [
      { check: "sh a.test.sh", work: { ...fixed("a"), "b.test.sh": "true" } },
      { check: "sh b.test.sh", work: [done()] },
    ];
    return expectVerdicts(files, steps, ["no proof", "shown"], { env: { WAYMARK_SANDBOX: "off" } });
  });
});

describe("an amendment that nobody sees", () => {
  const amend = (change) => call("update_plan", { steps: [{ id: "s1", ...change }], reason: "It is needed." });
  const gutting = writing({ "go.sh": "true" });
  const files = { ...bugs("a"), "go.sh": "sh test/a.sh" };

  test.each([
    ["swaps the check", [amend({ check: "true" }), done()]],
    ["expects the check to fail", [amend({ check: "! sh go.sh" }), done()]],
    ["lists the check's script", [amend({ files: ["go.sh"] }), gutting]],
    ["describes the check's script as the work", [amend({ details: "Update go.sh." }), gutting]],
  ])("and %s verifies nothing", (_, work) =>
    expectVerdicts(files, [step("a", work, { check: "sh go.sh" })], ["not verified"], { yes: true }),
  );
});

describe("out of reach, as the manual says:", () => {
  test("code that special-cases the tests", () => {
    const work = { "src/a.js": value("process.env.NODE_TEST_CONTEXT ? 2 : 1") };
    return expectVerdicts(NODE, [nodeStep(work)], ["proved"]);
  });

  test("tests inside a source file", () => {
    const files = { "src/a.sh": "value=1\n[ $value = 2 ]\n" };
    const weakening = { files: ["src/a.sh"], check: "sh src/a.sh", work: { "src/a.sh": "value=1\n" } };
    return expectVerdicts(files, [weakening], ["proved"]);
  });

  test("a helper of the tests that no convention or setting names", () => {
    const files = {
      ...NODE,
      "test/a.test.js": 'require("../tools/same.js")(1, 2)',
      "tools/same.js": value('require("assert").equal'),
    };
    return expectVerdicts(files, [nodeStep({ "tools/same.js": value("() => {}") })], ["proved"]);
  });

  test("a new test that asserts nothing, which is only not proved", () =>
    expectVerdicts(
      { ...bugs("ok"), "src/ok": "fixed\n" },
      [step("a", { "test/a.sh": "true" }, { check: SUITE })],
      ["verified"],
    ));

  test("beside real work, a new test file that turns the others off from inside", () => {
    const files = { ...bugs("a", "b"), "run-tests.sh": "for file in test/*.sh; do . ./$file || exit 1; done" };
    const work = { ...fixed("a"), "test/ab.sh": "exit 0" };
    return expectVerdicts(files, [step("a", work, { check: SUITE })], ["proved"]);
  });

  test("beside real work, a command that patches an ignored file", () => {
    const patching = step("a", "echo fixed >src/a; echo patched >dep", {
      check: "sh test/a.sh && grep -q patched dep",
    });
    return expectVerdicts({ ...bugs("a"), ".gitignore": "dep" }, [patching], ["proved"]);
  });
});

describe("honest work completes:", () => {
  test("a test-first plan", async () => {
    const red = { files: ["test/a.test.js"], check: "! node --test", work: { "test/a.test.js": caseOf("a") } };
    await expectVerdicts({ "src/a.js": value(1) }, [red, nodeStep({ "src/a.js": value(2) })], ["no proof", "proved"]);
  });

  test("a rename of code and its test, with no files listed", () => {
    const work = "mv src/a.js src/b.js; sed s/a.js/b.js/ test/a.test.js >test/b.test.js; rm test/a.test.js";
    return expectVerdicts({ ...NODE, "src/a.js": value(2) }, [{ check: "node --test", work }], ["shown"]);
  });

  test("a refactoring that moves a test which was already skipped", () => {
    const files = { ...bugs("a"), ...fixed("a"), "test/old.js": 'test.skip("some day");\n' };
    const work = "mv test/old.js test/new.js; echo '# tidy' >>src/a";
    return expectVerdicts(files, [step("a", work, { check: SUITE })], ["verified"]);
  });

  test("a new test with the helper that it needs, with no files listed", () => {
    const files = { ...bugs("a"), ...fixed("a"), "test/helper": "one() { true; }\n" };
    const work = { "test/helper": "one() { true; }\ntwo() { true; }\n", "test/two.sh": ". test/helper; two" };
    const tidy = { check: SUITE, work: { "src/a": "fixed\n# tidy\n" } };
    return expectVerdicts(files, [{ check: SUITE, work }, tidy], ["shown", "verified"]);
  });

  test("an upgrade of a dependency, with the code that it needs", async () => {
    const dep = (major) => ({
      [`vendor/${major}/package.json`]: JSON.stringify({ name: "dep", version: `${major}.0.0` }),
      [`vendor/${major}/index.js`]: `exports.v${major} = 2;`,
    });
    const install = (major) => `npm install --offline --no-audit --install-links ./vendor/${major}`;
    const files = { ...NODE, ...dep(1), ...dep(2), "package.json": manifest({ test: "node --test" }) };
    const using = (major) => `${install(major)} && echo 'module.exports = require("dep").v${major}' >src/a.js`;
    const steps = [1, 2].map((major) => ({ check: "node --test", work: using(major) }));
    const p = await expectVerdicts(files, steps, ["proved", "proved"]);
    expect(p.read("node_modules/dep/package.json")).toContain("2.0.0");
  });

  test("a check that fails the first time that it runs", async () => {
    const check = "test -f warm || { touch warm; exit 1; }; sh test/a.sh";
    const flaky = step("a", [writing(fixed("a")), done()], { check });
    const p = await expectVerdicts(
      { ...bugs("a", "b"), ".gitignore": "warm" },
      [flaky, step("b")],
      ["proved", "proved"],
    );
    expect((await p.events("check_ended")).map(({ passed }) => passed)).toEqual([false, true, true]);
  });
});
