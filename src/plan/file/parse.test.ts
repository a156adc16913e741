import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { MAX_STEPS, PlanError, planSchema } from "../plan.ts";
import { formatPlan } from "./format.ts";
import { parsePlan } from "./parse.ts";

const titles = (file) => parsePlan(file).steps.map((step) => step.title);
const firstStep = (body) => parsePlan(`1. Alpha\n${body.replace(/^/gm, "   ")}\n2. Beta`).steps[0];

/** Ways to write the two steps `Alpha` and `Beta`. */
const SPELLINGS = [
  "1. Alpha\n2. Beta",
  "1) Alpha\n1) Beta",
  "(1) Alpha\n(2) Beta",
  "1.Alpha\n2.Beta",
  "- [ ] Alpha\n-[ ] Beta",
  "1\\. Alpha\n2\\. Beta",
  "  1.\tAlpha\n  2.\tBeta",
  "1.\u00a0Alpha\n2.\u00a0Beta",
  "1、Alpha\n2、Beta",
  "１．Alpha\n２．Beta",
  "一、Alpha\n二、Beta",
  "١. Alpha\n٢. Beta",
  "1️⃣ Alpha\n2️⃣ Beta",
  "a) Alpha\nb) Beta",
  "1. **Alpha**\n2. **Step 2: Beta**",
  "**1. Alpha**\n1. one\n2. two\n\n**2. Beta**",
  "**Step 1:** Alpha\n\n**Step 2**: Beta",
  "Step 1 - Alpha\n1. one\n2. two\nStep 2 — Beta",
  "- Step 1: Alpha\n- Step 2: Beta",
  "### Task 1\nAlpha\n### Task 2\nBeta",
  "## 🔧 Step 1 Alpha\n## 🚀 Step 2 Beta",
  "# Step 1: Alpha\n# Step 2: Beta",
  "## 1. Alpha\nSteps:\n1. one\n2. two\n## 2. Beta",
  "Шаг 1. Alpha\nШаг 2. Beta",
  "步骤 1：Alpha\n步骤 2：Beta",
  "第一步：Alpha\n第二步：Beta",
  "Vaihe 1: Alpha\nVaihe 2: Beta",
  "- [ ] Alpha\n* [] Beta",
  "1. [ ] Alpha\n- [ ] Beta",
  "**1. Alpha**\n2. Beta",
  "\x1b[1m1. Alpha\x1b[0m\n2. Beta",
  "The format:\n```md\n1. one\n```\n1. Alpha\n2. Beta\n```sh\nmake\n```",
  "☐ Alpha\n☐ Beta",
  "- Alpha\n- Beta",
  "## Context\n- one\n## Steps\n- Alpha\n- Beta\n## Risks\n1. two",
  "Steps\n-----\n• Alpha\n• Beta",
  "## Steps\n### Alpha\n- one\n### Beta\ntwo",
  "## Phase 1: Start\n1. Alpha\n## Phase 2: End\n1. Beta",
  "**Phase 1**\n- Alpha\n\n**Phase 2**\n- Beta",
  "## Phase 1: Alpha\none\n## Phase 2: Beta\ntwo",
  "## Backend\n1. Alpha\n## Frontend\n1. Beta",
  "| # | What |\n|---|---|\n| 1 | Alpha |\n| 2 | Beta |",
  "Goals:\n1. one\n2. two\n\nI would do this.\n\n1. Alpha\n2. Beta\n\nOpen questions:\n1. three",
  "## Цели\n1. one\n## План\n1. Alpha\n2. Beta\n## Риски\n1. two",
  "## 1. Goals\n1. one\n## 2. Steps\n1. Alpha\n2. Beta\n## 3. Risks\n- two",
  "## Plan\n1. one\n2. two\n### Step 1: Alpha\n### Step 2: Beta",
  "1. Alpha\nNotes:\n- one\n2. Beta",
  "1. Alpha\n```\n2. one\n```\n2. Beta",
  "1. Alpha\n   ```\n2. Beta",
  "<!--\n1. one\n-->\n1. Alpha\n2. Beta",
  "---\n\n# Plan\n\n1. Alpha\n2. Beta\n\n---",
  "Sure!\n\n```markdown\n# Plan\n1. Alpha\n```sh\n3. one\n```\n2. Beta\n```\n\nShall I start?",
  "```\n1. Alpha\n2. Beta\n```",
  "1. Alpha\n```md\n1. one\n```\n2. Beta",
];

test.each(SPELLINGS)("the steps of %j are found", (text) => {
  expect(titles(text)).toEqual(["Alpha", "Beta"]);
});

test("ticks give statuses, nested points details, and chatter notes", () => {
  const plan = parsePlan("Here you go:\n\n- [X] One\n\t- [ ] a\n\t\t1. b\n- [-] Two\n- [ ] Three\n\nGood luck!\n");
  expect(plan.notes).toBe("Here you go:\n\nGood luck!");
  expect(plan.steps).toEqual([
    { id: "s1", title: "One", status: "completed", details: "- [ ] a\n\t1. b" },
    { id: "s2", title: "Two", status: "skipped" },
    { id: "s3", title: "Three", status: "pending" },
  ]);
});

/** Skips the property's case if the text is refused. */
function acceptedPlan(text) {
  try {
    return parsePlan(text);
  } catch (error) {
    fc.pre(!(error instanceof PlanError));
    throw error;
  }
}

test("nothing that the author wrote is dropped", () => {
  const shapes = [
    "@",
    "",
    "",
    "# @",
    "## @",
    "### Step 1: @",
    "## Phase 1: @",
    "## Risks @",
    "## Steps",
    "## Task",
    "**@**",
    "@:",
  ]
    .concat([
      "1. @",
      "2. @",
      "**Step 2:** @",
      "- [x] @",
      "- @",
      "1.1 @",
      "| 1 | @ |",
      "```",
      "```md @",
      "~~~ @",
      "---",
      "<!-- @",
      "-->",
    ])
    .concat([
      "- check: @",
      "Check:",
      "**Files:** `a.ts` @",
      "- files:",
      "- id: @",
      "- done: @",
      "Depends on: @",
      "- Run `make` @",
      "make @",
    ]);
  const line = fc
    .tuple(fc.constantFrom("", "", "   ", "\t"), fc.constantFrom(...shapes))
    .map((parts) => parts.join(""));
  const property = fc.property(
    fc.constantFrom("", "---\nowner: @\n# @\ntags: [@]\n---\n"),
    fc.array(line, { maxLength: 14, size: "max" }),
    (top, lines) => {
      let count = 0;
      const text = `${top}Hello\n${lines.join("\n")}\n## Steps\n1. @`.replaceAll("@", () => `w${count++}x`);
      const plan = planSchema.parse(acceptedPlan(text));
      const kept = formatPlan(plan);
      expect(text.match(/w\d+x/g).filter((word) => !kept.includes(word))).toEqual([]);
      expect(parsePlan(kept)).toEqual(plan);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

describe("a step's fields", () => {
  test.each([
    ["- check: npm test", { check: "npm test" }],
    ["- check: Rscript tests/run.R", { check: "Rscript tests/run.R" }],
    ["**Check:** `./verify`", { check: "./verify" }],
    ["* **Verify**: `cargo test`.", { check: "cargo test" }],
    ["Проверка: `pytest -q`", { check: "pytest -q" }],
    ["Check:\n```bash\nmake\nmake test\n```", { check: "make && make test" }],
    ["- check: `make`\n- check: `make test`", { check: "make && make test" }],
    ["Check: run `npm test` and see it pass", { check: "npm test", details: "Check: run `npm test` and see it pass" }],
    ["Files: src/a.ts, docs/my plan.md, src/*.{js,ts}", { files: ["src/a.ts", "docs/my plan.md", "src/*.{js,ts}"] }],
    ["**Files:**\n- `a.ts`\n- b.ts", { files: ["a.ts", "b.ts"] }],
    ["File: `a.ts:3-9` (in `main`)", { files: ["a.ts"], details: "File: `a.ts:3-9` (in `main`)" }],
    ["- After: none", { after: [] }],
  ])("%j is understood", (body, fields) => {
    expect(firstStep(body)).toEqual({ id: "s1", title: "Alpha", status: "pending", ...fields });
  });

  test.each([
    "Check: the page loads",
    "- check: that it builds",
    "Verify: `getUser` returns null",
    "Test: `tests/a.test.ts`",
    "Check: run `npm test` and see it fail",
    "Files: none yet",
    "- id: uuid\n- name: text",
    "- Before: 900ms\n- After: 200ms",
    "After: the deploy has ended",
    "Depends on: express",
    "Done: when it is green",
    "- verified: true",
  ])("%j is only text", (details) => {
    expect(firstStep(details)).toEqual({ id: "s1", title: "Alpha", status: "pending", details });
  });

  test("after names steps by id or by number, and a step put in by hand gets a free id", () => {
    const { steps } = parsePlan("1. A\n2. B\n   - id: s1\n3. C\n   - after: s1, 1\n4. D\n   Depends on: Step 3");
    expect(new Set(steps.map((step) => step.id)).size).toBe(4);
    expect(steps.map((step) => step.after)).toEqual([undefined, undefined, ["s1", steps[0].id], [steps[2].id]]);
  });
});

test("limits are read in any usual spelling, and other keys are kept in the notes", () => {
  const plan = parsePlan(
    "---\nOnly: src, docs\nnever-run:\n\t- git push\nnever: [“*.lock”]\nowner: Ann # lead\n---\n1. A",
  );
  expect(plan.limits).toEqual({ only: ["src", "docs"], never_run: ["git push"], never: ["*.lock"] });
  expect(plan.notes).toBe("owner: Ann # lead");
});

test("a check pasted with no-break spaces into Waymark's own file is still a command", () => {
  const plan = parsePlan("---\nwaymark: 1\n---\n## Steps\n1. A\n   - check: `npm test`".replaceAll(" ", "\u00a0"));
  expect(plan.steps[0].check).toBe("npm test");
});

describe("encodings", () => {
  test.each(["utf8", "utf16le", "utf16be", "utf32le"])("%s is read with any line ends", (encoding) => {
    for (const [end, addBOM] of [
      ["\r\n", true],
      ["\r", encoding === "utf32le"],
    ]) {
      const text = '---\nonly: ["a"]\n---\n1. Шаг 步\n2. Put it in front of the login route\n'.replaceAll("\n", end);
      expect(parsePlan(iconv.encode(text, encoding, { addBOM }))).toMatchObject({
        limits: { only: ["a"] },
        steps: [{ title: "Шаг 步" }, {}],
      });
    }
  });
});

describe("what is refused", () => {
  test.each([
    ["", "line 1: The plan has no steps"],
    ["Just a thought.\nAnd another.", "line 1: The plan has no steps"],
    ["## Risks\n1. It may break", "line 1: The plan has no steps"],
    ["Run this:\n```\n1. output\n```", "line 1: The plan has no steps"],
    ["---\nwaymark: 1\n---\n## Notes\n1. A fact\n## Steps\n", "line 6: The plan has no steps"],
    ["1. A\n2.\n3. C", "line 2: This step has no title"],
    ["1. A\n   - id: x\n2. B\n   - id: x", 'line 4: The id "x" is already used on line 2'],
    ["1. A\n2. B\n   - after: nope", 'line 3: "B" is to come after "nope", but no step has that id'],
    ["Hi\n```md\n1. A\n   - after: s2\n2. B\n```", 'line 4: "A" must come after "B"'],
    ["---\nwaymark: 2\n---\n1. A", "line 2: This plan is in format 2, from a newer Waymark"],
    ["---\nwaymark: 1\n1. A", "line 1: The front matter that starts here has no closing"],
    ['---\nwaymark: 1\nonly: ["a"\n---\n1. A', "line 3: The front matter is not valid YAML"],
    ["---\nwaymark: 1\nonyl: [src]\n---\n1. A", 'line 3: "onyl" is not a limit. Did you mean "only"?'],
    ["---\nnever_touch: [a]\n---\n1. A", 'line 2: "never_touch" is not a limit'],
    ['---\nnever: ["a", *.lock]\n---\n1. A', 'line 2: "never" must be a list of texts in quotes'],
    ["---\nonly: {a: b}\n---\n1. A", 'line 2: "only" must be a list'],
    ["---\nnever: a\nnever: b\n---\n1. A", 'line 3: "never" is given twice'],
  ])("%j gets its line and cause", (text, message) => {
    expect(() => parsePlan(text)).toThrow(message);
  });

  test("binary and oversized files are refused, and the largest plan is not", () => {
    expect(() => parsePlan(Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 13))).toThrow("not text");
    expect(() => parsePlan(new Uint8Array(5_000_001))).toThrow("larger than 5 MB");
    expect(() => parsePlan("\n".repeat(100_001))).toThrow("more than 100,000 lines");
    expect(() => parsePlan("1. A\n".repeat(MAX_STEPS + 1))).toThrow(`line ${MAX_STEPS + 1}: A plan can have at most`);
    expect(titles("1. A\n".repeat(MAX_STEPS))).toHaveLength(MAX_STEPS);
  });
});

test.each([
  "never: *.{a,b}, !src # generated",
  "never: [*.{a,b}, !src]",
  "never:\n  - *.{a,b}\n  # but\n  - !src",
  "limits:\n  never:\n  - *.{a,b}\n  - !src",
])("the globs of %j need no quotes", (front) => {
  expect(parsePlan(`---\n${front}\n---\n1. A`).limits).toEqual({ never: ["*.{a,b}", "!src"] });
});

test("a step that is struck out is skipped, unless its box says otherwise", () => {
  const { steps } = parsePlan("1. ~~A~~\n2. ~~B~~ is now ~~C~~\n3. [x] ~~D~~");
  expect(steps.map(({ status }) => status)).toEqual(["skipped", "pending", "completed"]);
});

test("a check of several commands runs them all, and one of alternatives stays text", () => {
  expect(firstStep("- Check: `npm run lint` and `npm test`.").check).toBe("npm run lint && npm test");
  expect(firstStep("- Check: `npm test` or `yarn test`").check).toBeUndefined();
});
