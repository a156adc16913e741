import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../support/folders.ts";
import { BEND, DO_BEND, DO_NOTE, greetingProject, LIMIT_FILES, NOTE, publish } from "../support/greeting.ts";
import { planText, scene, work } from "./scenes.ts";

test("changed tests come first in the report, and are accepted once", async () => {
  const { run } = await greetingProject([publish([BEND, NOTE]), ...DO_BEND, ...DO_NOTE], LIMIT_FILES);
  await run(["plan", "Raise it"]);
  const applied = await run(["apply"]);
  expect(applied.stdout).toMatch(
    /1 verified, 1 proved\)\n\nChanged tests \(step 1\).*\+grep -qx 1 limit.*not verified: /s,
  );
  expect(applied.stderr).toMatch(/To accept the changed tests: +waymark accept --session/);
  expect(applied.stderr).toMatch(/To do step 1 again: +waymark resume --retry 1/);

  const accepted = await run(["accept"]);
  expect(accepted.stdout).toMatch(/\+grep -qx 1 limit.*Accepted the changed tests of step 1\. Step 1 is verified\./s);
  expect(accepted.stderr).toBe("");
  expect(await run(["accept", "1"])).toMatchObject({ code: 2, stderr: expect.stringContaining("no changed tests") });
});

test("marks follow an undo and a redo, and work that is gone is named and can be done again", async () => {
  const { run, cwd } = await scene(work("a", "b", "a"), { "plan.md": planText("a", "b") });
  await run(["apply", "plan.md"]);
  expect((await run(["undo", "1"])).stderr).toMatch(
    /0 verified\.\nNot verified \(step 2\): an earlier step was undone/,
  );
  expect((await run(["undo", "--redo"])).stderr).toContain("2 verified, 2 proved");

  rmSync(join(cwd, "a.txt"));
  const idle = await run(["apply", "plan.md"]);
  expect(idle.stderr).toMatch(/Not verified \(step 1\): its work is gone from a.txt/s);
  expect([idle.code, idle.stderr]).toEqual([0, expect.stringContaining("resume --retry 1")]);
  const verified = await run(["verify", "--json"]);
  expect([verified.code, verified.result.checks]).toMatchObject([1, [{ result: "failed" }, { result: "passed" }]]);
  expect((await run(["resume", "--require", "verified"])).code).toBe(1);
  expect((await run(["resume", "--retry", "1"])).stdout).toContain("2 verified, 2 proved");
});

test("Ctrl+C stops the checks that a redo runs", async () => {
  const plan = "1. [ ] A\n   - check: `true`\n2. [ ] B\n   - check: `test ! -f slow || sleep 60`\n";
  const { run, start, cwd } = await scene(work("a", "b"), { "plan.md": plan });
  await run(["apply", "plan.md"]);
  await run(["undo", "1"]);
  put(cwd, { slow: "" });
  const redo = start(["undo", "--redo", "--json"]);
  await expect.poll(async () => (await run(["sessions", "--json"])).result.running, { timeout: 30_000 }).toBe(true);
  redo.signal("SIGINT");
  expect(await redo.ended).toMatchObject({ code: 130, events: [{ type: "redone" }] });
});

const TICKED = `# Tidy up
1. [x] Passes
   - check: \`test -f plan.md\`
2. [x] Fails
   - check: \`echo it is broken; test -f mended\`
3. [x] Has none
4. [x] Momentary
   - check: \`false\`
   - once: true
5. [ ] Later
   - check: \`false\`
`;

test("verify FILE gives each step's result, calls no model, and stores no session", async () => {
  const { run, cwd, state, model } = await scene([], { "plan.md": TICKED });
  const { code, stdout } = await run(["verify", "plan.md"]);
  expect(stdout).toBe(`✓ 1. Passes
    passes: test -f plan.md
✗ 2. Fails
    fails: echo it is broken; test -f mended
    │ it is broken
    │ Exit code 1.

Not finished: step 5
No check: step 3
Checked only once, when the step ended: step 4

Failed: Tidy up (1 of 2 checks passed)
The check fails for step 2.
`);
  expect([code, model.requests.length]).toEqual([1, 0]);
  put(cwd, { mended: "" });
  expect((await run(["verify", "plan.md"])).code).toBe(0);
  expect(readdirSync(state).filter((name) => name !== "compiled")).toEqual([]);
});

test("a file's `outside` lets no check run without a sandbox, and --allow does", async () => {
  const plan = "---\nwaymark: 1\noutside: [touch]\n---\n1. [x] Touch\n   - check: `touch ran`\n";
  const { run, cwd } = await scene([], { "plan.md": plan });
  const env = { WAYMARK_SANDBOX: "off" };
  const refused = await run(["verify", "plan.md"], { env });
  expect(refused.stdout).toContain("could not be run for step 1: there is no sandbox");
  expect([refused.code, existsSync(join(cwd, "ran"))]).toEqual([1, false]);
  expect((await run(["verify", "plan.md", "--allow", "touch"], { env })).code).toBe(0);
});

test("--require runs the checks of a plan that comes with every step ticked", async () => {
  const { run } = await scene([], { "plan.md": "1. [x] Done\n   - check: `test -f plan.md`\n" });
  const { code, stderr } = await run(["apply", "plan.md", "--require", "verified"]);
  expect([code, stderr]).toEqual([0, expect.stringContaining("1 verified")]);
});
