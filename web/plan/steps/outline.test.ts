import fc from "fast-check";
import { expect, it } from "vitest";
import { applyEdits } from "../../../src/plan/edits.ts";
import { parsePlan } from "../../../src/plan/file/parse.ts";
import { phaseTitles } from "../../../src/plan/phases.ts";
import { deleteEdits, moveEdits, shiftEdits } from "./outline.ts";

const planOf = (phases) => ({
  ...parsePlan("1. A"),
  steps: phases.map((phase, index) => ({ id: `s${index}`, title: "Step", status: "pending", phase })),
});
const phasesById = (plan) => Object.fromEntries(phaseTitles(plan).map((title, index) => [plan.steps[index].id, title]));
const outline = (plan) => Object.entries(phasesById(plan)).map((entry) => entry.join(" "));

it("moves a step past a heading first, and back again", () => {
  const plan = planOf(["One", undefined, "Two"]);
  const down = applyEdits(plan, shiftEdits(plan, 1, 1));
  expect(outline(down)).toEqual(["s0 One", "s1 Two", "s2 Two"]);
  expect(outline(applyEdits(down, shiftEdits(down, 1, 1)))).toEqual(["s0 One", "s2 Two", "s1 Two"]);
  expect(outline(applyEdits(down, shiftEdits(down, 1, -1)))).toEqual(outline(plan));
});

it("leaves every other step in its phase when one is moved or deleted", () => {
  const phases = fc.array(fc.constantFrom(undefined, "One", "Two"), { minLength: 2, maxLength: 6 });
  const property = fc.property(phases, fc.nat(), fc.nat(), (named, a, b) => {
    const [plan, from, to] = [planOf(named), a % named.length, b % named.length];
    const { [`s${from}`]: _, ...others } = phasesById(plan);
    const moved = applyEdits(plan, moveEdits(plan, from, to));
    expect(moved.steps[to].id).toBe(`s${from}`);
    expect(phasesById(moved)).toEqual({ ...others, [`s${from}`]: phaseTitles(plan)[to] });
    expect(phasesById(applyEdits(plan, deleteEdits(plan, from)))).toEqual(others);
  });
  fc.assert(property, { seed: 1 });
});
