import fc from "fast-check";
import { expect, test } from "vitest";
import { planOf } from "../../../test/support/plans.ts";
import { planStatus } from "../plan.ts";
import { formatPlan } from "./format.ts";
import { parsePlan, parsePlanFile } from "./parse.ts";

test("a plan is written as Markdown that reads well", () => {
  const steps = [
    {
      id: "limiter",
      title: "Add a limiter",
      details: "Five a minute.",
      files: ["a.ts", "b c.ts"],
      status: "completed",
      done: "Added.",
    },
    { id: "route", title: "Use it", check: "npm test", after: ["limiter"] },
  ];
  const plan = planOf(steps, { title: "Limit logins", task: "Add rate limiting.", limits: { only: ["src/**"] } });
  expect(formatPlan(plan, { "a.ts": "1f" })).toBe(`---
waymark: 1
only: ["src/**"]
hashes:
  "a.ts": "1f"
---
# Limit logins

## Task
Add rate limiting.

## Steps
1. [x] Add a limiter
   Five a minute.
   - id: limiter
   - files: \`a.ts\`, \`b c.ts\`
   - done: Added.
2. [ ] Use it
   - id: route
   - check: \`npm test\`
   - after: limiter
`);
});

test("unfinished steps come back pending, and neither the revision nor a verified mark is kept", () => {
  const steps = [
    { id: "a", status: "completed", verified: true },
    { id: "b", status: "failed" },
    { id: "c", status: "in_progress" },
  ];
  const text = formatPlan(planOf(steps, { revision: 7, status: "stopped" }));
  expect(parsePlan(text)).toStrictEqual(planOf([{ id: "a", status: "completed" }, "b", "c"]));
});

const TRAPS = [
  ...["- check: x", "- id: y", "Check\\: z", "**Files:** `a`", "- done: no", "- after: none", "check:", "Before: x"],
  ...["- phase: x", "- optional: true"],
  ...["## Steps", "\\## Steps", "## Task", "## notes", "# Title", "### Task 1", "**Step 1:** a", "Phase 1:", "Risks:"],
  ...[
    "1. one",
    "2) two",
    "- [x] box",
    "[x]",
    "- point",
    "---",
    "===",
    "<!--",
    "-->",
    "waymark: 2",
    "none",
    "all",
    "uuid",
  ],
  ...[
    "```",
    "````",
    "```markdown",
    "~~~",
    "\\```",
    "`",
    "`` ` ``",
    "a, b",
    "a and b",
    "{a,b}",
    '"q"',
    "\\",
    "$&",
    "#",
    "*",
  ],
  ...[
    "Шаг 1",
    "步骤 1：",
    "مرحبا",
    "👩‍💻",
    "\u00a0",
    "\u2028",
    "\x1b",
    "\0",
    "⟨U+001B⟩",
    "\t",
    " ",
    "  ",
    "    ",
    "a.ts:10",
    "[a]",
    "“a”",
  ],
];
const piece = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom(...TRAPS) },
  fc.string({ unit: "grapheme", maxLength: 5 }),
);
const rawLine = fc.array(piece, { maxLength: 2 }).map((pieces) => pieces.join(""));
const line = rawLine.map((text) => text.trim()).filter(Boolean);
const block = fc.array(rawLine, { maxLength: 7 }).map((lines) => lines.join("\n").trim());
const filled = block.filter(Boolean);
const list = fc.uniqueArray(line, { minLength: 1, maxLength: 3 });

const anySteps = fc.uniqueArray(line, { minLength: 1, maxLength: 4 }).chain((ids) => {
  const status = fc.constantFrom("pending", "completed", "skipped");
  const steps = ids.map((id, index) =>
    fc.record(
      {
        id: fc.constant(id),
        title: line,
        status,
        details: filled,
        files: list,
        check: filled,
        done: filled,
        phase: line,
        optional: fc.constant(true),
        after: fc.subarray(ids.slice(0, index)),
      },
      { requiredKeys: ["id", "title", "status"] },
    ),
  );
  return fc.tuple(...steps);
});
const anyLimits = fc.record({ only: list, never: list, never_run: list, outside: list }, { requiredKeys: [] });
const anyRest = fc.record({ title: fc.oneof(line, fc.constant("")), task: block, notes: block, limits: anyLimits });

test("any plan survives the round trip", () => {
  const property = fc.property(anySteps, anyRest, fc.dictionary(line, line, { maxKeys: 2 }), (steps, rest, hashes) => {
    const plan = planOf(steps, { ...rest, status: planStatus(steps, false, false) });
    const read = parsePlanFile(formatPlan(plan, hashes));
    expect([read.plan, read.hashes, read.format, read.warnings]).toEqual([plan, hashes, "Waymark", []]);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});

test("indented details survive under numbers of any width", () => {
  const plan = planOf(
    Array.from({ length: 101 }, (_, index) => ({ id: `s${index}`, details: "    code\n\n1. a\n\t- b" })),
  );
  expect(parsePlan(formatPlan(plan))).toEqual(plan);
});
