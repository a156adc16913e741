import fc from "fast-check";
import { expect, test } from "vitest";
import { planOf } from "../../test/support/plans.ts";
import { diffPlans, formatChanges } from "./diff.ts";
import { applyEdits, editsBetween, validatePlan } from "./edits.ts";
import { editSchema, MAX_STEPS } from "./plan.ts";
import { filesOverlap, findStep, stepsBefore } from "./steps.ts";

const ids = (steps) => steps.map((step) => step.id).join("");

test("steps are added, moved and deleted, and the revision and statuses stay", () => {
  const plan = planOf([{ id: "a", status: "completed" }, "b", "c"], { revision: 4 });
  const edited = applyEdits(plan, [
    { type: "add", step: { id: "d", title: "New" }, before: "b" },
    { type: "move", id: "b" },
    { type: "delete", id: "c" },
  ]);
  expect(ids(edited.steps)).toBe("adb");
  expect(edited).toMatchObject({ revision: 4, steps: [{ status: "completed" }, { status: "pending" }, {}] });
  expect(ids(plan.steps)).toBe("abc");
});

test("a rewording keeps absent fields, clears null ones and puts the title on one line", () => {
  const plan = planOf([{ id: "a", details: "Why", check: "npm test", files: ["x"] }]);
  const [step] = applyEdits(plan, [{ type: "reword", id: "a", title: "Two\nlines", check: null, files: [] }]).steps;
  expect(step).toStrictEqual({ id: "a", title: "Two lines", details: "Why", status: "pending" });
});

test("an id is never reused, even when an edit asks for it", () => {
  const edits = [
    { type: "add", step: { id: "s2", title: "Asked" } },
    { type: "add", step: { title: "Unnamed", after: ["s2"] } },
  ];
  const [, asked, unnamed] = applyEdits(planOf(["s1"]), edits, ["s2", "s4"]).steps;
  expect(new Set(["s1", "s2", "s4", asked.id, unnamed.id]).size).toBe(5);
  expect(unnamed.after).toEqual([asked.id]);
});

test("deleting a step hands what it waited for to the steps that named it", () => {
  const plan = planOf(["a", "b", { id: "c", after: ["a"] }, { id: "d", after: ["c"] }, { id: "e", after: ["b"] }]);
  expect(findStep(applyEdits(plan, [{ type: "delete", id: "c" }]), "d").after).toEqual(["a"]);
  expect(findStep(applyEdits(plan, [{ type: "delete", id: "b" }]), "e").after).toEqual(["a"]);
});

test.each([
  [{ type: "move", id: "b", before: "a" }, '"Do b" must come after "Do a"'],
  [{ type: "reword", id: "b", after: ["x"] }, 'after "x", but no step has that id'],
  [{ type: "reword", id: "b", after: ["b"] }, "cannot come after itself"],
  [{ type: "delete", id: "x" }, 'no step with the id "x"'],
  [{ type: "add", step: { id: "a", title: "Twin" } }, 'Two steps have the id "a"'],
])("%j is refused with its cause", (edit, cause) => {
  expect(() => applyEdits(planOf(["a", { id: "b", after: ["a"] }]), [edit])).toThrow(cause);
});

test("a plan is neither empty nor endless", () => {
  expect(() => applyEdits(planOf(["a"]), [{ type: "delete", id: "a" }])).toThrow("at least one step");
  const steps = Array.from({ length: MAX_STEPS + 1 }, (_, index) => `s${index}`);
  expect(() => validatePlan(planOf(steps))).toThrow(`at most ${MAX_STEPS}`);
});

const word = fc.constantFrom("one", "two");
const anyPlan = fc
  .tuple(
    fc.shuffledSubarray([..."abcdefg"], { minLength: 1 }),
    fc.record({ title: word, notes: word, limits: fc.constantFrom({}, { only: ["src"] }) }),
  )
  .chain(([order, rest]) => {
    const steps = order.map((id, index) =>
      fc.record(
        { id: fc.constant(id), title: word, details: word, check: word, after: fc.subarray(order.slice(0, index)) },
        { requiredKeys: ["id", "title"] },
      ),
    );
    return fc.tuple(...steps).map((made) => planOf(made, rest));
  });

test("the edits between two plans turn the first into the second", () => {
  const property = fc.property(anyPlan, anyPlan, (base, draft) => {
    const edits = editsBetween(base, draft).map((edit) => editSchema.parse(edit));
    expect(applyEdits(base, edits)).toEqual(draft);
    expect(editsBetween(draft, draft)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a step dragged to the end is one move, not a move of all the others", () => {
  const [was, now] = [planOf([..."abcde"]), planOf([..."bcdea"])];
  expect(diffPlans(was, now)).toEqual([{ type: "moved", step: now.steps[4], from: 1, to: 5 }]);
  expect(editsBetween(was, now)).toEqual([{ type: "move", id: "a" }]);
});

test("the diff shows checks and limits whole, and ignores statuses", () => {
  const was = planOf(["a", { id: "b", check: "npm test" }, "c"]);
  const now = planOf([{ id: "a", status: "completed" }, { id: "b", check: "true", after: [] }, "d"], {
    limits: { never: ["dist"] },
  });
  expect(formatChanges(diffPlans(was, now))).toEqual([
    "~ Limits: none → Never write: dist",
    "- Do c",
    "~ Do b: check `npm test` → `true`; after all earlier steps → none",
    "+ Do d",
  ]);
});

test("a step is found by its id before its number", () => {
  const plan = planOf(["a", "1"]);
  expect([findStep(plan, "1").id, findStep(plan, "2").id, findStep(plan, "a").id]).toEqual(["1", "1", "a"]);
  expect(() => findStep(plan, "3")).toThrow("a number from 1 to 2");
});

test("a step waits for all earlier ones, or for those that it names and what they wait for", () => {
  const plan = planOf([
    "a",
    { id: "b", after: [] },
    { id: "c", after: ["b"] },
    { id: "d", after: ["c"] },
    "e",
    { id: "f", after: ["e"] },
  ]);
  expect(plan.steps.map((step) => ids(stepsBefore(plan, step)))).toEqual(["", "", "b", "bc", "abcd", "abcde"]);
});

test.each([
  ["src/a.ts", "./src/A.ts", true],
  ["src/a.ts", "src\\", true],
  ["src/a.ts", "src/*.ts", true],
  ["src/auth", "src/**/*.ts", true],
  ["src/**/*.ts", "*.ts", true],
  ["src/a.ts", "src/b.ts", false],
  ["src/a", "src/ab/**", false],
  ["src/a.css", "src/*.ts", false],
  ["app/[id]/page.tsx", "app/[slug]/page.tsx", false],
])("that %s and %s overlap is %s", (one, other, expected) => {
  expect(filesOverlap({ files: [one] }, { files: [other] })).toBe(expected);
  expect(filesOverlap({ files: [other] }, { files: [one] })).toBe(expected);
});
