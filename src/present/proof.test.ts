import { expect, test } from "vitest";
import { testsFirst } from "./diffs.ts";
import { describeChanges, describeMarks, describeNotRechecked, describeStanding, slashHints } from "./proof.ts";

const planOf = (...steps) => ({
  status: "stopped",
  steps: steps.map((step, index) => ({ id: `s${index + 1}`, status: "completed", check: `c${index}`, ...step })),
});
const record = (number, rest) => ({ step: `s${number}`, outcome: "completed", verified: true, ...rest });

test.each([
  [{ proved: true }, "verified and proved: its check fails without its changes"],
  [{ proved: false }, "verified, not proved: its check also passes without its changes"],
  [{ whyNoProof: "there is no copy" }, "verified, with no proof: there is no copy"],
  [{}, "verified"],
  [{ verified: false, proved: true, unverified: "its check fails now" }, "not verified: its check fails now"],
])("a record with %j is %s", (fields, words) => {
  expect(describeStanding(record(1, fields))).toBe(words);
});

test("a step that has lost its mark is not counted as proved", () => {
  const { steps } = planOf({ verified: true, proved: true }, { verified: false, proved: true }, { verified: true });
  expect(describeMarks(steps)).toBe("2 verified, 1 proved");
});

test("steps that share a reason share a line", () => {
  const plan = planOf(...Array(50).fill({}));
  const records = plan.steps.map((_, at) => record(at + 1, { notRechecked: at === 47 ? "once" : "off" }));
  const lines = ["Not checked again (steps 1–47, 49, 50): off", "Not checked again (step 48): once"];
  expect(describeNotRechecked({ plan, records })).toEqual(lines);
  const changes = records.map((record) => ({ why: "not_rechecked", record }));
  expect(describeChanges(changes, plan).map(({ text }) => text)).toEqual(lines);
});

test("doing a step again is offered only where no unfinished step answers for its check", () => {
  const failing = { verified: false, check: { passed: false } };
  const plan = planOf({}, {}, {}, { status: "failed" });
  const records = [record(1, { ...failing, brokenBy: "s4" }), record(2, failing), record(3, { verified: false })];
  expect(slashHints({ plan, records, running: false })).toEqual(["Not verified (step 2): /retry 2 does step 2 again"]);
  expect(slashHints({ plan, records, running: true })).toEqual([]);
});

test("a diff view shows changed tests first, and once", () => {
  const [code, tests] = ["src/a", "test/a"].map((path) => `diff --git a/${path} b/${path}\n+x\n`);
  const records = [record(1, { testsDiff: tests })];
  expect(testsFirst(code + tests, { records }, "s1")).toEqual({ tests: records, rest: code });
  expect(testsFirst(code + tests, { records }, "s2")).toEqual({ tests: [], rest: code + tests });
});
