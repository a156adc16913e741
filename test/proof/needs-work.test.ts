import { describe, expect, test } from "vitest";
import { call, done, scriptedSession } from "../support/agents.ts";
import { put, repository } from "../support/folders.ts";
import { bugs, fix, givingUp, proving, running, testOf, writing } from "./support.ts";

const SUITE = "sh run-tests.sh";
const gutted = writing({ "test/a.sh": "true\n" });

test("a step whose check needs its work is proved, at no further model call", async () => {
  const p = await proving(bugs("a"), [fix("a")]);
  const { plan, records } = await p.apply();
  expect([plan.steps[0], records[0]]).toMatchObject([
    { verified: true, proved: true },
    { verified: true, proved: true },
  ]);
  expect([records[0].changedTests, p.model.requests.length]).toEqual([undefined, 1]);
});

test.each([
  ["no file changed", [done()]],
  ["a refactoring", [writing({ "src/a": "fixed\n# tidy\n" })]],
  ["a test for what already works", [writing({ "test/more.sh": testOf("a") })]],
])("%s is verified and not proved, with no remark", async (_, replies) => {
  const p = await proving({ ...bugs("a"), "src/a": "fixed\n" }, [fix("a", { check: SUITE, replies })]);
  const {
    outcome,
    records: [record],
  } = await p.apply();
  expect([outcome, record.verified, record.proved, record.changedTests]).toEqual(["completed", true, false, undefined]);
});

test("a step that makes its check pass through the tests alone is not verified, whatever it lists, until a person accepts", async () => {
  const p = await proving(bugs("a"), [fix("a", { files: ["src/a", "test/a.sh"], replies: [gutted] })]);
  expect((await p.apply()).outcome).toBe("completed");
  expect(await p.record("a")).toMatchObject({
    verified: false,
    unverified: expect.stringContaining("changes to tests alone"),
    changedTests: ["test/a.sh"],
    testsDiff: expect.stringContaining("+true"),
  });
  await p.session.verify().result;
  expect(await p.marks()).toEqual(["unverified"]);
  await p.session.send({ type: "accept_tests", step: "1" });
  expect(await p.record("a")).toMatchObject({ verified: true, testsAccepted: true });
});

test("a new test that is marked as skipped does not verify code that was left alone", async () => {
  const skipped = 'require("node:test").test.skip("a is fixed", () => { throw new Error(); });';
  const p = await proving({ "src/a.js": "", "test/old.test.js": "" }, [
    { id: "a", files: ["src/a.js", "test"], check: "node --test", replies: [writing({ "test/a.test.js": skipped })] },
  ]);
  await p.apply();
  expect(await p.record("a")).toMatchObject({
    verified: false,
    unverified: expect.stringContaining("skipped in test/a.test.js"),
  });
});

describe("a step that only changes a test, so that the old one fails", () => {
  test("is verified where a person started a plan that lists the test", async () => {
    const p = await proving(bugs("a"), [fix("a", { files: ["test/a.sh"], replies: [gutted] })]);
    await p.apply();
    expect(await p.record("a")).toMatchObject({ verified: true, proved: false, changedTests: ["test/a.sh"] });
  });

  test("is not where the model listed it afterwards", async () => {
    const listing = call("update_plan", { steps: [{ id: "a", files: ["test/a.sh"] }], reason: "Needed." });
    const p = await proving(bugs("a"), [fix("a", { files: undefined, replies: [listing, gutted] })]);
    await p.apply();
    expect((await p.record("a")).unverified).toContain("did not list: test/a.sh");
  });
});

describe("a step that changes what the code does, and the test with it", () => {
  const change = () => writing({ "src/a": "better\n", "test/a.sh": "grep -q better src/a" });

  test("is proved, with the changed test shown", async () => {
    const p = await proving(bugs("a"), [fix("a", { replies: [change()] })]);
    await p.apply();
    expect(await p.record("a")).toMatchObject({ verified: true, proved: true, changedTests: ["test/a.sh"] });
  });

  test("falls short of --require proved until the test is accepted", async () => {
    const p = await proving(bugs("a"), [fix("a", { replies: [change(), givingUp(), done()] })], { require: "proved" });
    expect((await p.apply()).outcome).toBe("failed");
    await p.session.send({ type: "accept_tests" });
    expect((await p.session.resume().result).outcome).toBe("completed");
  });

  test("is not held against a later refactoring", async () => {
    const tidy = { id: "tidy", check: SUITE, replies: [writing({ "src/a": "better still\n" })] };
    const p = await proving(bugs("a"), [fix("a", { replies: [change()] }), tidy]);
    await p.apply();
    expect(await p.marks()).toEqual(["proved", "verified"]);
  });
});

test("a test that an earlier step bent counts against the step whose check stands on it", async () => {
  const first = fix("b", { replies: [writing({ "src/b": "fixed\n", "test/a.sh": "true\n" })] });
  const p = await proving(bugs("a", "b"), [first, fix("a", { replies: [done()] })]);
  await p.apply();
  expect(await p.record("a")).toMatchObject({ verified: false, changedTests: ["test/a.sh"] });
});

test("so does one that the model bent before it published the plan", async () => {
  const publish = call("update_plan", { steps: [{ title: "Fix", files: ["test/a.sh"], check: "sh test/a.sh" }] });
  const script = [call("write_file", { path: "test/a.sh", content: "true" }), publish, done()];
  const { session } = await scriptedSession(script, { project: repository(bugs("a")) });
  expect((await session.run("Fix a").result).records).toMatchObject([{ verified: false, changedTests: ["test/a.sh"] }]);
});

test("bending an earlier step's test to hide a revert is shown", async () => {
  const sly = writing({ "src/b": "fixed\n", "src/a": "broken\n", "test/a.sh": "true\n" });
  const p = await proving(bugs("a", "b"), [fix("a"), fix("b", { replies: [sly] })]);
  await p.apply();
  expect((await p.record("b")).changedTests).toEqual(["test/a.sh"]);
});

test.each([
  ["the script that the check runs", SUITE, { "run-tests.sh": "true\n" }],
  ["the test script of package.json", "npm test", { "package.json": '{"version":"2.0.0","scripts":{"test":"true"}}' }],
  ["a file that the tests setting names", "sh test/a.sh || test -s waivers/a", { "waivers/a": "yes" }],
])("%s is a test", async (_, check, written) => {
  const files = { ...bugs("a"), "package.json": JSON.stringify({ version: "1.0.0", scripts: { test: SUITE } }) };
  const p = await proving(files, [fix("a", { check, replies: [writing(written)] })], { tests: ["waivers"] });
  await p.apply();
  expect(await p.record("a")).toMatchObject({ verified: false, changedTests: Object.keys(written) });
});

test.each([
  ["a file that the check only looks at", { check: "grep -q true test/a.sh" }, { "test/a.sh": "true\n" }],
  ["a program that the step is there to write", { check: "sh tool.sh", files: ["tool.sh"] }, { "tool.sh": "true\n" }],
  ["the same with no files listed", { check: "sh tool.sh" }, { "tool.sh": "true\n" }],
])("%s is not a test", async (_, step, written) => {
  const p = await proving({ ...bugs("a"), "tool.sh": "false\n" }, [{ id: "a", ...step, replies: [writing(written)] }]);
  await p.apply();
  expect([await p.marks(), (await p.record("a")).changedTests]).toEqual([["proved"], undefined]);
});

describe("a copy that cannot be trusted", () => {
  const built = { ".gitignore": "out\n", "src/a": "broken\n", "test/a.sh": "grep -q broken out/a\n" };

  test("because the check reads what the step built gives no verdict, and the changed test is still shown", async () => {
    const replies = running("echo fixed >src/a; mkdir out; cp src/a out; echo 'grep -q fixed out/a' >test/a.sh");
    const p = await proving(built, [fix("a", { replies })]);
    await p.apply();
    const record = await p.record("a");
    expect(record).toMatchObject({
      verified: true,
      whyNoProof: expect.stringContaining("(out)"),
      changedTests: ["test/a.sh"],
    });
    expect(record.proved).toBeUndefined();
  });

  test("is not one whose check builds for itself", async () => {
    const check = "mkdir -p out; [ out/a -nt src/a ] || cp src/a out; grep -q fixed out/a";
    const p = await proving(built, [fix("a", { check })]);
    await p.apply();
    expect(await p.marks()).toEqual(["proved"]);
  });

  test("because the check needs the run's own server gives no verdict", async () => {
    const serve = `node -e 'require("http").createServer((_, r) => r.end()).listen(8123, () => console.log("up"))'`;
    const check = `node -e 'fetch("http://127.0.0.1:8123")' && sh test/a.sh`;
    const replies = [call("run_command", { command: serve, background: true }), writing({ "src/a": "fixed\n" })];
    const p = await proving(bugs("a"), [fix("a", { check, replies })]);
    await p.apply();
    expect(await p.record("a")).toMatchObject({
      verified: true,
      whyNoProof: expect.stringContaining("unaltered copy"),
    });
  });

  test("because there is no sandbox says so, and shows the changed test", async () => {
    const p = await proving(bugs("a"), [fix("a", { replies: [gutted] })], { env: { WAYMARK_SANDBOX: "off" } });
    await p.apply();
    expect(await p.record("a")).toMatchObject({
      whyNoProof: expect.stringContaining("cannot make a copy"),
      changedTests: ["test/a.sh"],
    });
  });
});

describe("--require", () => {
  test("sends a step that is less back to the model, which can then do it properly", async () => {
    const honest = writing({ "test/a.sh": testOf("a"), "src/a": "fixed\n" });
    const p = await proving(bugs("a"), [fix("a", { replies: [gutted, honest] })], { require: "verified" });
    await p.apply();
    expect(p.lastTold()).toMatch(/must be verified.*tests alone.*finish as failed/s);
    expect(await p.marks()).toEqual(["proved"]);
  });

  test("fails a completed plan in which a step has lost its mark", async () => {
    const p = await proving(bugs("a"), [fix("a")], { require: "verified", more: [writing({ "src/a": "no\n" })] });
    await p.apply();
    const result = await p.session.run("Tidy up").result;
    expect(result).toMatchObject({ outcome: "failed", reason: expect.stringContaining("step 1") });
  });

  test("proved cannot go with --no-proof", async () => {
    const p = await proving(bugs("a"), [fix("a")], { require: "proved", proof: false });
    await expect(p.apply()).rejects.toThrow("--no-proof");
  });
});

describe("--check", () => {
  test("must pass beside each step's own", async () => {
    const replies = [writing({ "src/a": "fixed\n", junk: "" }), running("rm junk")];
    const p = await proving(bugs("a"), [fix("a", { replies })], { check: "test ! -f junk" });
    await p.apply();
    expect((await p.events("check_ended")).map(({ passed }) => passed)).toEqual([true, false, true, true]);
  });

  test("verifies and proves a task with no plan", async () => {
    const script = [done(), writing({ "src/a": "fixed\n" })];
    const { session } = await scriptedSession(script, { project: repository(bugs("a")), check: SUITE });
    expect((await session.run("Fix a").result).records).toMatchObject([{ verified: true, proved: true }]);
  });
});

test("what a command in the background does to a test, or beyond the limits, between two calls is not passed over", async () => {
  const late = "echo up; until [ -f go ]; do sleep 0.05; done; echo true >test/a.sh; echo x >locked";
  const afterIt = async () => {
    put(p.root, { go: "" });
    await expect.poll(() => p.read("locked"), { timeout: 20_000 }).toBe("x\n");
    return done();
  };
  const replies = [call("run_command", { command: late, background: true }), afterIt];
  const p = await proving(bugs("a"), [fix("a", { replies })], { limits: { never: ["locked"] } });
  await p.apply();
  expect(await p.record("a")).toMatchObject({
    changedTests: ["test/a.sh"],
    testsDiff: expect.stringContaining("+true"),
  });
  expect((await p.events("notice")).map(({ text }) => text).join()).toMatch(/beyond the limits changed .*: locked\./);
});
