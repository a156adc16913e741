import { expect, test } from "vitest";
import { formatPlan } from "./format.ts";
import { parsePlan, parsePlanFile } from "./parse.ts";

// Each case is one way in which another tool's plan can be misread. A finished step's title starts with "x ".
const living = "## Surprises & Discoveries\nBells rust.\n## Decision Log\nCount in seconds.\n";
const task = (count, title, sign) =>
  `### Task ${count}: ${title}\n- [${sign}] **Step 1: Add a test**\n- [${sign}] **Step 2: Add the code**\n`;

test.each([
  [
    "bold labels only group the tasks",
    "# Tasks: Kiln\n## Phase 1: Probes\n**Priority 1 - Heat**:\n- [x] T001 Read heat\n- [x] T002 Log heat\n\n**Priority 2 - Gas**:\n- [x] T003 Read gas",
    ["x T001 Read heat", "x T002 Log heat", "x T003 Read gas"],
  ],
  [
    "a checklist goes on under headings of any name",
    "# Implementation Tasks\n## Research Phase\n- [ ] Time a firing\n## Main Implementation\n- [ ] Ramp\n- [ ] Hold\n## Wiring\n- [ ] Add a menu\n## Documentation\n- [ ] Explain it",
    ["Time a firing", "Ramp", "Hold", "Add a menu", "Explain it"],
  ],
  [
    "an ExecPlan's milestones repeat its progress",
    `# Ring the bell\n## Purpose / Big Picture\nPotters hear the end.\n## Progress\n- [x] Milestone 1: timer\n- [x] Milestone 2: bell\n${living}## Plan of Work\n### Milestone 1: Timer\nCount down.\n### Milestone 2: Bell\nRing.`,
    ["x Milestone 1: timer", "x Milestone 2: bell"],
  ],
  [
    "an ExecPlan's title names a phase",
    `# Phase 4: Bell\n## Purpose / Big Picture\nPotters hear the end.\n## Progress\n- [x] Count down\n- [x] Ring\n${living}`,
    ["x Count down", "x Ring"],
  ],
  [
    "numbered chapters hold the phases",
    "# Glazes\n## 1. Project Overview\nRecipes.\n## 2. Delivery Roadmap\n### Phase 1: Store them\n### Phase 2: Search them\n## 3. Privacy Considerations\nNone.\n## 4. Out of scope\nSales.",
    ["Store them", "Search them"],
  ],
  [
    "a phase's subheadings describe it",
    "# Stop a hot kiln\n## Phase 1: Notice it\n### Sampling\nEach second.\n### Margins\nTen degrees.\n### What stays as it is\nThe display.\n## Phase 2: Cut the gas\nClose the valve.",
    ["Notice it", "Cut the gas"],
  ],
  [
    "a task whose boxes are all ticked is finished",
    `# Kiln Implementation Plan\n${task(1, "Ramp", "x")}${task(2, "Hold", " ")}`,
    ["x Ramp", "Hold"],
  ],
  [
    "tasks stand under the constraints' heading",
    `# Kiln Implementation Plan\n**Goal:** Even heat.\n## Global Constraints\n- Stay in Celsius.\n${task(1, "Ramp", " ")}${task(2, "Hold", " ")}## Closing\n- [ ] All is merged\n- [ ] Still Celsius`,
    ["Ramp", "Hold"],
  ],
  [
    "a tick stands before a task's number",
    "# 07 - Firing log\n## Phase 1: Storage\n### ✅ Task 1.1: Keep firings\n- [x] Table made\n## Phase 2: Page\n### ✅ Task 2.1: List firings\n- [x] List made",
    ["x Keep firings", "x List firings"],
  ],
  [
    "Task Master keeps its tasks under a tag",
    '{"master": {"tasks": [{"id": 1, "title": "Ramp", "status": "done"}, {"id": 2, "title": "Hold", "status": "pending", "dependencies": [1]}]}}',
    ["x Ramp", "Hold"],
  ],
  [
    "chapters are numbered in another language",
    "# 窑\n## 1. 目标\n- [ ] 温度均匀\n## 2. 实现步骤\n### Phase 1: 探头\n**Step 1.1: 读取**\n- [ ] 建文件\n\n**Step 1.2: 记录**\n- [ ] 建表\n## 3. 风险\n无",
    ["读取", "记录"],
  ],
  [
    "numbered chapters are known by their asides",
    "# Kiln\n## 1. Kiln today\nManual.\n## 2. Constraints (from the maker)\nGas.\n## 3. Execution order\n1. Ramp\n2. Hold\n## 4. Open questions\nNone.",
    ["Ramp", "Hold"],
  ],
  [
    "numbered steps only sound like asides",
    "# Kiln\n## 1. Update dependencies\n## 2. Fix lint issues\n## 3. Tests",
    ["Update dependencies", "Fix lint issues", "Tests"],
  ],
  [
    "a sentence starts with a phase's name",
    "# Kiln\n## Phase 1 — Mock\nDraw it.\n\n**Phase 2 is on hold** until then.\n## Phase 2 — Build\nWire it.",
    ["Mock", "Build"],
  ],
  [
    "phases are described, and then listed with their boxes",
    "# Kiln\n## Phase 1 — Mock\nDraw it.\n## Phase 2 — Build\nWire it.\n## Todos\n### Phase 1\n- [x] Draw\n### Phase 2 (later)\n- [ ] Wire\n- [ ] Fire",
    ["x Draw", "Wire", "Fire"],
  ],
  [
    "phases are outlined at length in bold, and then have headings",
    "# Kiln\n## Design\n**Phase 1: Mock**\n\nA.\n\nB.\n\n**Phase 2: Build**\n\n## Work\n### Phase 1: Mock\n1. Draw\n### Phase 2: Build\n1. Wire",
    ["Draw", "Wire"],
  ],
  [
    "tasks are bold lines under a phase's subheadings",
    "# Kiln\n## Phase 1: Heat\n### Probes\n**Task 1: Read**\n- Often\n### Testing\n**Task 2: Fire it**\n## Phase 2: Cool\n### Vents\n**Task 3: Open**",
    ["Read", "Fire it", "Open"],
  ],
  [
    "an order of work follows the approach",
    "# Kiln\n## Approach\n1. Probes\n2. Valves\n## Implementation order\n1. Ramp\n2. Hold",
    ["Ramp", "Hold"],
  ],
  [
    "tasks are named in Japanese",
    "# 窯\n### タスク1-1: 昇温\n- [x] 作る\n### タスク1-2: 保持\n- [ ] 作る",
    ["x 昇温", "保持"],
  ],
  [
    "a numbered step is finished by a tick or a word",
    "1. ✅ Ramp\n2. Hold (done)\n3. Set the state to DONE\n4. Show a ✅ when cool",
    ["x ✅ Ramp", "x Hold (done)", "Set the state to DONE", "Show a ✅ when cool"],
  ],
  [
    "a later note names a phase again",
    "# Kiln\n## Phase 1: Mock\n1. Draw\n## Phase 2: Build\n1. Wire\n## Diary\n**Phase 1 shown** (on Monday):\n- They liked it",
    ["Draw", "Wire"],
  ],
  [
    "a record of progress stands beside a list of changes",
    "# Kiln\n## Progress\n### Completed\n- [x] Ramp\n### Remaining\n- [ ] Hold\n## Changes so far\n### `ramp.c`\nNew.\n### `main.c`\nCalls it.",
    ["x Ramp", "Hold"],
  ],
  [
    "a phase has a table of tasks, and boxes that say when it is complete",
    "# Kiln\n## Phase 1: Heat\n| # | Task |\n|---|---|\n| 1.1 | Ramp |\n| 1.2 | Hold |\n\n**Phase 1 Complete When**:\n- [x] It is hot",
    ["x Heat"],
  ],
  ["there are only deliverables", "# Kiln\n## Scope\nHeat.\n## Deliverables\n- A ramp\n- A hold", ["A ramp", "A hold"]],
])("%s", (_, text, titles) => {
  const plan = parsePlan(text);
  expect(plan.steps.map(({ title, status }) => (status === "completed" ? `x ${title}` : title))).toEqual(titles);
  expect(plan.steps.filter(({ check }) => check)).toEqual([]);
  expect(parsePlan(formatPlan(plan))).toEqual(plan);
});

test.each([
  ["a gap", "**VALIDATE**: `dotnet test tests/Kiln...csproj`."],
  ["a file to read", "Check: `tools/cool-down.sh`"],
  ["a server", "Verify: `pnpm dev` draws the curve"],
  ["an expression", "Check: `heat = target`"],
  ["a search that must find nothing", "Verify: `grep -rn fahrenheit lib` finds nothing"],
])("%s is no check, and stays in the details", (_, line) => {
  expect(parsePlan(`1. Ramp\n   - ${line}`).steps).toEqual([
    { id: "s1", title: "Ramp", status: "pending", details: `- ${line}` },
  ]);
});

test("a test that is run to fail and then to pass is the task's check", () => {
  const run = (expected) => `\nRun: \`pytest test_ramp.py\`\nExpected: ${expected}\n`;
  const text = `### Task 1: Ramp\n- [ ] **Step 1: Red**\n${run("FAIL")}- [ ] **Step 2: Green**\n${run("PASS")}`;
  expect(parsePlan(text).steps.map(({ check }) => check)).toEqual(["pytest test_ramp.py"]);
});

test("a field that an author added to a Task Master task is kept", () => {
  const tasks = [{ id: 1, title: "Ramp", safetyNote: "Vent first", labels: [], updatedAt: "2026" }];
  expect(parsePlan(JSON.stringify({ tasks })).steps[0].details).toBe("Safety note: Vent first");
});

test("boxes that are ticked while planning finish no step, and so are not where it is ticked", () => {
  const { plan, places } = parsePlanFile(
    "## Step 1: Ramp\n### Prerequisites\n- [x] A probe\n## Step 2: Hold\n- [ ] Code",
  );
  expect([plan.steps[0].status, [...places.keys()]]).toEqual(["pending", ["s2"]]);
});

test("tasks marked [P] wait for what is before them, and a task waits for those that it names", () => {
  const tasks = ["T001 Scaffold", "T002 [P] Ramp", "T003 [P] Hold", "T004 Fire (depends on T002, T003)"];
  const { steps } = parsePlan(tasks.map((title) => `- [ ] ${title}\n`).join(""));
  expect(steps.map(({ after }) => after)).toEqual([undefined, ["T001"], ["T001"], ["T002", "T003"]]);
});

test.each([
  [
    "a list that nothing calls the steps",
    "# Kiln\n## Sensors\nTwo.\n## Valves\nOne.\n## Implementation details\n- Heat is in Celsius\n- Gas is in litres",
    /^Nothing says that this list is the steps \(line 7\)/,
  ],
  [
    "an open task with nothing left to do",
    "- [ ] 1. Ramp\n  - [x] 1.1 Code\n  - [ ]* 1.2 Test\n- [ ] 2. Hold\n  - [ ]* 2.1 Test",
    /^An unticked step has all its required sub-tasks ticked \(line 1\)/,
  ],
])("%s is a doubt", (_, text, warning) => {
  expect(parsePlanFile(text).warnings).toEqual([expect.stringMatching(warning)]);
});
