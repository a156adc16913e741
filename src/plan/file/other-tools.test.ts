import { expect, test } from "vitest";
import { parsePlan } from "./parse.ts";

const titles = (plan) => plan.steps.map((step) => step.title);

test("a plan laid out as Claude Code does has its numbered headings as steps", () => {
  const plan = parsePlan(`# Add dark mode

## Context
Two causes:
1. Colours are inline
2. No toggle

## Changes

### 1. Extract colours
**File:** \`src/theme.css\`

1. Find them
2. Name them

---

### 2. Update dependencies
Use the new version.

## Files to modify
- \`src/theme.css\`

## Verification
1. Run \`npm test\`
2. Look at it
`);
  expect(plan.title).toBe("Add dark mode");
  expect(plan.steps).toMatchObject([
    { title: "Extract colours", files: ["src/theme.css"], details: "1. Find them\n2. Name them" },
    { title: "Update dependencies", details: "Use the new version." },
  ]);
  expect(plan.notes).toContain("## Verification\n1. Run `npm test`");
});

test("tasks that hold steps of their own are the plan's steps", () => {
  const plan = parsePlan(`# Export Implementation Plan

**Goal:** Export as CSV

### Task 1: Writer

**Files:**
- Create: \`src/csv.py\`
- Test: \`tests/test_csv.py\`

**Step 1: Write the failing test**

**Step 2: Make it pass**

### Task 2: Button

- [ ] **Step 1: Draw it**
`);
  expect(titles(plan)).toEqual(["Writer", "Button"]);
  expect(plan.steps[0].files).toEqual(["src/csv.py", "tests/test_csv.py"]);
  expect(plan.steps[0].check).toBeUndefined();
});

test("a plan laid out as Cursor does has its todos as steps and its text as notes", () => {
  const plan = parsePlan(`---
name: Dark mode
overview: Add a toggle.
todos:
  - id: colours
    content: Extract colours
    status: completed
  - id: toggle
    content: "Add the toggle"
    status: in_progress
    dependencies:
      - colours
---
## Approach
1. Use variables
`);
  expect(plan).toMatchObject({
    title: "Dark mode",
    steps: [
      { id: "colours", status: "completed" },
      { id: "toggle", status: "pending" },
    ],
  });
  expect(plan.notes).toMatch(/Add a toggle.*1\. Use variables/s);
});

test("a plan laid out as Codex does has its key changes as steps", () => {
  const plan = parsePlan(`<proposed_plan>
# Retry uploads

## Summary
- Uploads fail on bad links.

## Key Changes
- Add a retry helper
  - with jitter
- Use it in the client

## Test Plan
1. Cut the link

## Assumptions
- Uploads are idempotent
</proposed_plan>`);
  expect(titles(plan)).toEqual(["Add a retry helper", "Use it in the client"]);
});

test("a task list laid out as Spec Kit does has the boxes of all phases as steps", () => {
  const plan = parsePlan(`# Tasks: Albums

## Format: \`[ID] [P?] Description\`
- **[P]**: Can run in parallel

## Phase 1: Setup

**Purpose**: Start

- [x] T001 Create the project
- [ ] T002 [P] Configure linting

**Checkpoint**: Ready

---

## Phase 2: User Story 1 - Browse (Priority: P1)

### Tests for User Story 1
- [ ] T003 Test the list

### Implementation for User Story 1
- [ ] T004 Draw the list

## Dependencies & Execution Order
- Setup first

## Implementation Strategy
1. Complete Phase 1
2. Demo
`);
  expect(titles(plan).map((title) => title.slice(0, 4))).toEqual(["T001", "T002", "T003", "T004"]);
  expect(plan.notes).toContain("## Phase 1: Setup (steps 1–2)");
});

test("numbered groups of numbered boxes have the boxes as steps", () => {
  const plan = parsePlan(
    "## 1. Model\n- [x] 1.1 Add the table\n- [ ] 1.2 Migrate\n\n## 2. API\n- [ ] 2.1 Add the route\n",
  );
  expect(titles(plan)).toEqual(["Add the table", "Migrate", "Add the route"]);
});

test("a chat answer keeps each step's paragraphs, and leaves its goals and next steps in the notes", () => {
  const plan = parsePlan(`Great question! Here's a plan.

**🎯 Goals**
1. Be fast
2. Be safe

**Step 1: Measure**

Profile it first:

\`\`\`bash
npm run bench
\`\`\`

**Step 2: Cache**

Keep results for a minute.

**Next steps:**
1. Tell me how it went
`);
  expect(plan.steps).toMatchObject([
    { title: "Measure", details: "Profile it first:\n\n```bash\nnpm run bench\n```" },
    { title: "Cache", details: "Keep results for a minute." },
  ]);
  expect(plan.notes).toMatch(/Be safe.*Tell me how it went/s);
});
