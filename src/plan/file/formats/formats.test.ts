import { describe, expect, test } from "vitest";
import { applyEdits, editsBetween } from "../../edits.ts";
import { formatPlan } from "../format.ts";
import { parsePlan, parsePlanFile } from "../parse.ts";

const column = (text, field) => parsePlan(text).steps.map((step) => step[field]);

const SPEC_KIT = `# Tasks: Bird log
## Phase 1: Setup
- [X] T001 Create the folders
  - [ ] T001a The cache too
## Phase 2: Log a bird
### Tests
- [ ] T002 [P] [US1] Test the model
- [-] **T003** [P] [US1] Test the page
### Implementation
- [ ] T004 [P] Add the model
- [ ] T005 [P] Add the page (depends on T004)
- [ ] T006 [P] Add the icon
- [ ] T007 Join them (depends on T004-T006)
- [ ] T007 Tidy up (depends on T008)
- [ ] T008 Release
## Validation Checklist
- [ ] Every contract has a test
`;

describe("Spec Kit", () => {
  test("tasks keep their ids and phases, and sub-tasks stay inside", () => {
    expect(column(SPEC_KIT, "id")).toEqual(["T001", "T002", "T003", "T004", "T005", "T006", "T007", "s8", "T008"]);
    expect(column(SPEC_KIT, "phase").slice(0, 2)).toEqual(["Phase 1: Setup", "Phase 2: Log a bird"]);
    expect(parsePlanFile(SPEC_KIT).places.get("T001")).toEqual({ box: 3, subtaskBoxes: [4], values: [] });
  });

  test("parallel tasks wait for all before their group, and for what they depend on", () => {
    const tests = ["T002", "T003"];
    const after = [["T001"], ["T001"], tests, [...tests, "T004"], tests, ["T004", "T005", "T006"]];
    expect(column(SPEC_KIT, "after")).toEqual([undefined, ...after, undefined, undefined]);
  });

  test("each doubt names its lines", () => {
    expect(parsePlanFile(SPEC_KIT).warnings.map((warning) => warning.split(". ")[0])).toEqual([
      "Some boxes are outside the steps (line 17)",
      "A ticked step has sub-tasks that are not ticked (line 3)",
      "Spec Kit gives [-] no meaning (line 8)",
      "A step depends on a later one (line 14)",
    ]);
  });

  test("tasks can be headings", () => {
    const text = "## Setup (T001-T002)\n### T001: Init ✅\n### T002 [P]: Lint\n- [ ] It runs";
    expect(parsePlan(text).steps).toMatchObject([
      { id: "T001", status: "completed" },
      { id: "T002", status: "pending", after: ["T001"] },
    ]);
  });
});

const KIRO = `# Implementation Plan
- [-] 1. Store tides
  - [x] 1.1 Add the table
    - _Requirements: 1.1_
  - [ ]* 1.2 Test it
- [ ] 2. Show tides
- [ ] 2.1 Add the page

- [ ]* 3. Add a chart
`;

test("Kiro's [-] is unfinished, its star is optional, and sub-tasks stay inside, indented or not", () => {
  const { plan, format, warnings, places } = parsePlanFile(KIRO);
  expect([format, warnings]).toEqual(["Kiro", []]);
  expect(plan.steps.map(({ title, status, optional }) => [title, status, optional])).toEqual([
    ["Store tides", "pending", undefined],
    ["Show tides", "pending", undefined],
    ["Add a chart", "pending", true],
  ]);
  expect(plan.steps[1].details).toBe("- [ ] 2.1 Add the page");
  expect([...places.values()].map(({ box, subtaskBoxes }) => [box, ...subtaskBoxes])).toEqual([[2, 3], [6, 7], [9]]);
});

test.each([
  ["notes/tasks.md", "Markdown", "skipped"],
  ["C:\\app\\.kiro\\specs\\tides\\tasks.md", "Kiro", "pending"],
  ["openspec/changes/tides/tasks.md", "OpenSpec", "pending"],
  [".claude/plans/tides.md", "Claude Code", "skipped"],
])("a file with no marks at %s is %s", (path, format, status) => {
  expect(parsePlanFile("- [-] 1. Store\n- [ ] 2. Show", { path })).toMatchObject({
    format,
    plan: { steps: [{ status }, {}] },
  });
});

test("every box of OpenSpec is work, and its groups are phases", () => {
  const text = "## Prerequisites\n- [x] Upgrade\n## 1. Model\n- [ ] 1.1 Add it\n## Testing\n- [ ] Run it";
  expect(column(text, "phase")).toEqual(["Prerequisites", "1. Model", "Testing"]);
});

test("a fence within a fence hides none of superpowers' tasks", () => {
  const quoting = "**Step 1: Write**\n```markdown\n```sh\n## Usage\n```\n```\n**Step 2: Commit**\n";
  const text = `### Task 1: Guide\n${quoting}### Task 2: Code\n- [x] **Step 1: Run**\n\`\`\`sh\nmake\n\`\`\`\n`;
  expect(parsePlan(text).steps).toMatchObject([
    { title: "Guide", details: quoting.trim() },
    { title: "Code", status: "completed" },
  ]);
});

/** The text at each place where a status is said to stand. */
const statusesAt = (text) =>
  [...parsePlanFile(text).places.values()].flatMap(({ values }) =>
    values.map((value) => text.split("\n")[value.line - 1].substr(value.column, value.text.length)),
  );

test("Cursor's dependencies become after, and its statuses can be found", () => {
  const text = `---\ntodos:\n\t- id: a\n\t  content: A\n\t  status: "pending" # soon\n\t- { id: b, content: B, status: cancelled, dependencies: [a] }\n---`;
  expect(parsePlan(text).steps).toMatchObject([{ id: "a" }, { status: "skipped", after: ["a"] }]);
  expect(statusesAt(text)).toEqual(["pending", "cancelled"]);
});

describe("Task Master", () => {
  const subtasks = [{ id: 1, title: "Draw", status: "done" }];
  const tasks = [
    { id: 1, title: "Form", details: '"status": "x"', status: "in-progress", dependencies: ["5.1"], subtasks },
    { id: 5, title: "Table", testStrategy: "npm test", status: "deferred", dependencies: [] },
  ];

  test.each([0, 2])("a task moves up before one that needs it, with an indent of %i", (indent) => {
    const text = JSON.stringify({ tasks }, null, indent);
    expect(parsePlan(text).steps).toEqual([
      {
        id: "task-5",
        title: "Table",
        status: "pending",
        details: "Test strategy: npm test",
        optional: true,
        after: [],
      },
      { id: "task-1", title: "Form", status: "pending", details: '"status": "x"\n\n- [x] 1.1 Draw', after: ["task-5"] },
    ]);
    expect(statusesAt(text)).toEqual(["deferred", "in-progress", "done"]);
  });

  test("other tags and a circle of dependencies are warned of", () => {
    const circle = [tasks[0], { ...tasks[1], dependencies: [1] }];
    const { warnings } = parsePlanFile(JSON.stringify({ next: { tasks }, master: { tasks: circle } }));
    expect(warnings.join()).toMatch(/"master" are read. The file also has "next".*depends on a later one/);
  });

  test.each([
    ['{ "tasks": [', "not valid JSON"],
    ['{ "name": "app" }', 'no list of "tasks"'],
    ['{ "tasks": [{ "id": 1 }] }', "tasks[0].title"],
  ])("%s is refused with its cause", (text, cause) => {
    expect(() => parsePlan(text)).toThrow(cause);
  });
});

describe("looser layouts", () => {
  test.each([
    "# Review\n1. Alpha\n2. Beta",
    "# 05 — Tides\n## Backend\n### 1. Alpha\n### 2. Beta",
    "## Theme 1: x\n## Theme 2: y\n## Phase 1: Alpha\n- why\n## Phase 2: Beta\n- why",
    "## Phase 1: x\n### Step 1.1: Alpha\n### Step 1.2: Beta\n### Phase 1 Verification\n- it builds",
    "## Phase 1a: Alpha\nx\n## Phase 2+3: Beta\n1. one\n2. two",
    "## Outline\n### Phase 1: Alpha\n### Phase 2: Beta\n## Work\n### Phase 1: Alpha\nx\n### Phase 2: Beta\ny",
    "<!-- 0b9d5a52-7c1e-4a57-9d55-3f0c2a7e8b11 -->\n# Plan\n### Step 1: x\n### To-dos\n- [ ] Alpha\n- [ ] Beta",
    "### [x] Task 1: Alpha\n**Step 1: x**\n### [ ] Task 2: Beta",
    "## Priority 1: x\n- [ ] Alpha\n## Priority 2: y\n- [ ] Beta",
    "## Context\nx\n## Files to modify\n### Alpha\nx\n### Beta\ny\n## Verification\n1. Look",
  ])("the steps of %j are found", (text) => {
    expect(column(text, "title")).toEqual(["Alpha", "Beta"]);
  });

  test.each([
    ["Step 1: Add it (done)", "completed"],
    ["Step 1: Add it\n**Status:** ✅ Complete", "completed"],
    ["Step 1: Mark the order complete", "pending"],
    ["Step 1: Show a ✓ beside saved rows", "pending"],
    ["Step 1: Add it\nStatus: done in part, blocked", "pending"],
    ["Step 1: Add it\n#### Prerequisites\n- [x] Read the docs", "pending"],
  ])("the heading %j is %s", (text, status) => {
    expect(column(`### ${text}`, "status")).toEqual([status]);
  });

  test("Claude Code's changes count where only some are numbered", () => {
    const text = "## Context\n### Add nothing\n## Back\n### 1. Add it\n## Front\n### Update it\n## Verification";
    expect(column(text, "title")).toEqual(["Add it", "Update it"]);
  });

  test("a second list is warned of", () => {
    expect(parsePlanFile("## Backend\n1. A\n## Steps\n1. B").warnings).toEqual([
      "Another list could be the steps (line 2). It is kept as notes: the steps were taken from line 4 on.",
    ]);
  });
});

test("a phase and optional survive the file and edits, and such lines in older details stay text", () => {
  const plan = parsePlan(KIRO);
  const steps = plan.steps.map(({ optional, ...step }) => ({ ...step, phase: "One", details: "- phase: two" }));
  const draft = { ...plan, steps };
  expect(applyEdits(plan, editsBetween(plan, draft))).toEqual(draft);
  expect(applyEdits(plan, [{ type: "reword", id: "s3", title: "Chart" }]).steps[2].optional).toBe(true);
  expect(formatPlan(draft)).toContain("   - phase: two\n   - id: s1\n   - phase: One");
  expect(parsePlan(formatPlan(draft))).toEqual(draft);
});
