import { expect, test } from "vitest";
import { done, eventsOf, scriptedSession, statuses } from "../../../test/support/agents.ts";
import { planUpdate } from "../../acp/updates.ts";
import { reportLines } from "../../cli/output/report.ts";
import { findPhase } from "../../plan/phases.ts";
import { drawWholePlan } from "../../terminal/draw/plan.ts";

const step = (title, phase?, more = "", box = " ") =>
  `1. [${box}] ${title}\n${phase ? `   - phase: ${phase}\n` : ""}${more}`;
const file = (...steps) => `---\nwaymark: 1\n---\n## Steps\n${steps.join("")}`;
const plan = file(
  step("A", "Phase 0: Setup"),
  step("B", "Phase 1: Core"),
  step("C", undefined, "   - optional: true\n"),
  step("D", "Phase 2: Polish"),
);

test("phases run one at a time, and a step with none belongs to the one above it", async () => {
  const { session, apply } = await scriptedSession([done(), done(), done(), done()], { plan });
  expect(await apply({ phase: "next" })).toMatchObject({
    cause: "until",
    reason: 'Paused after "Phase 0: Setup", as asked.',
  });
  await expect(apply({ phase: "0" })).rejects.toThrow("already finished");
  const second = await session.resume({ phase: "1" }).result;
  expect(statuses(second.plan)).toEqual(["completed", "completed", "completed", "pending"]);
  expect((await session.resume().result).outcome).toBe("completed");
});

test("a phase that runs ahead of others says so, and is still all that runs after a failure", async () => {
  const failure = { calls: [{ name: "finish", arguments: { outcome: "failed", summary: "No." } }] };
  const { session, apply } = await scriptedSession([failure, done()], { plan });
  expect((await apply({ phase: "polish" })).outcome).toBe("failed");
  expect(statuses((await session.resume().result).plan)).toEqual(["pending", "pending", "pending", "completed"]);
  expect((await eventsOf(session, "notice"))[0].text).toContain("ahead of 2 unfinished steps");
});

test("optional steps are skipped only when that is asked, and only within the run's reach", async () => {
  const { session, apply } = await scriptedSession([done(), done(), done()], { plan });
  expect(statuses((await apply({ phase: "0", skipOptional: true })).plan)[2]).toBe("pending");
  const result = await session.resume({ skipOptional: true }).result;
  expect(statuses(result.plan)).toEqual(["completed", "completed", "skipped", "completed"]);
});

test("a phase goes by its author's number, and by its place only where none has one", () => {
  const of = (...titles) => ({ steps: titles.map((phase) => ({ phase, status: "pending" })) });
  expect(findPhase(of("Phase 3.1: Setup", "Phase 3.10: End"), "3.1").title).toBe("Phase 3.1: Setup");
  expect(findPhase(of("Setup", "Move to OAuth2"), "1").title).toBe("Setup");
  expect(() => findPhase(of("Phase 3: A", "Phase 4: B"), "1")).toThrow(
    'no phase "1". It has "Phase 3: A", "Phase 4: B"',
  );
  expect(() => findPhase(of("Story one", "Story two"), "story")).toThrow("fits several");
});

test("a plan of 500 steps takes a screen or two in each face, and every step is accounted for", async () => {
  const steps = Array.from({ length: 500 }, (_, at) =>
    step(`Task ${at + 1}`, `Phase ${Math.floor(at / 50) + 1}`, "", at < 120 ? "x" : " "),
  );
  const { session, apply } = await scriptedSession([done()], { plan: file(...steps) });
  const result = await apply({ until: "121" });
  const faces = [
    reportLines(result, []).map((line) => line.text ?? line),
    drawWholePlan(result.plan, 100),
    planUpdate(result.plan).entries.map(({ content }) => content),
    (await session.report()).split("\n"),
  ];
  for (const lines of faces) {
    expect(lines.length).toBeLessThan(80);
    for (const part of ["steps 1–50: 50 of 50 finished", "Task 122", "steps 451–500: to do"])
      expect(lines.join("\n")).toContain(part);
  }
});
