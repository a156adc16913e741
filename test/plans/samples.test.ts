import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { formatPlan } from "../../src/plan/file/format.ts";
import { parsePlan } from "../../src/plan/file/parse.ts";
import expected from "./expected.json" with { type: "json" };

// Each sample stands for one way in which plans from other tools can be misread.
test.each(Object.entries(expected))("%s is read as its author meant", (name, reading) => {
  const text = readFileSync(new URL(`samples/${name}`, import.meta.url), "utf8");
  const plan = parsePlan(text);
  const { steps } = plan;
  expect({
    steps: steps.length,
    first: steps[0].title,
    done: steps.filter(({ status }) => status === "completed").length,
    checks: steps.flatMap(({ check }) => check ?? []),
    with_after: steps.filter(({ after }) => after).length,
  }).toMatchObject({ done: 0, checks: [], ...reading });
  if (name.startsWith("check-")) expect(steps[0].details).toContain(/`.*`/.exec(text)[0]);
  expect(parsePlan(formatPlan(plan))).toEqual(plan);
});
