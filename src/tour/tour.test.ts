import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folder, put } from "../../test/support/folders.ts";
import { openTour } from "./tour.ts";

async function plannedTour() {
  const { agent, task, project } = await openTour({ env: { PATH: process.env.PATH, HOME: folder() } });
  onTestFinished(() => agent.close().then(() => rmSync(project, { recursive: true })));
  const session = await agent.createSession();
  await session.plan(task).result;
  return { session, task, project };
}

test("the tour follows a plan whose steps were moved, reworded, deleted and added", async () => {
  const { session, project } = await plannedTour();
  const edits = [
    { type: "move", id: "thousands", before: "cents" },
    { type: "reword", id: "cents", title: "My own words" },
    { type: "delete", id: "tip" },
    { type: "add", step: { title: "Something of mine" } },
  ];
  await session.send({ type: "edit", revision: 1, edits });
  const { records } = await session.apply({ revision: 2 }).result;
  expect(records).toMatchObject([
    { step: "thousands", verified: true },
    { step: "cents", verified: true },
    { outcome: "failed", summary: expect.stringContaining("A script cannot") },
  ]);
  expect(readdirSync(join(project, "test"))).not.toContain("tip.test.js");
});

async function sentBack(session) {
  const reasons = [];
  for await (const event of session.events({ follow: false }))
    if (event.type === "try_failed") reasons.push(event.reason);
  return reasons;
}

test("the tour's last step breaks the one before, is sent back, and mends it", async () => {
  const { session } = await plannedTour();
  const { plan } = await session.apply({ revision: 1 }).result;
  expect(await sentBack(session)).toEqual([expect.stringContaining("This step breaks step 2")]);
  expect(plan.steps.map(({ verified }) => verified)).toEqual([true, true, true]);
});

test.each([
  [{ type: "delete", id: "tip" }],
  [{ type: "reword", id: "tip", once: true }],
  [{ type: "move", id: "cents" }],
])("the tour makes no mistake where nothing would catch it: %j", async (edit) => {
  const { session, project } = await plannedTour();
  await session.send({ type: "edit", revision: 1, edits: [edit] });
  expect((await session.apply({ revision: 2 }).result).outcome).toBe("completed");
  expect(String(execFileSync("node", ["src/cli.js", "1,000", "A"], { cwd: project }))).toBe("A pays 1000.00\n");
});

test("the tour's checks are real: a step fails where its edit no longer fits", async () => {
  const { session, project } = await plannedTour();
  put(project, { "src/split.js": "export const split = () => [];\n" });
  const { outcome, plan } = await session.apply({ revision: 1 }).result;
  expect([outcome, plan.steps[0].status]).toEqual(["failed", "failed"]);
});

test("the tour says that it is a script, keeps the plan on feedback, and plans again once it is deleted", async () => {
  const { session, task } = await plannedTour();
  expect(await session.plan("Make it shorter").result).toMatchObject({
    output: expect.stringContaining("I am a script"),
    plan: { revision: 1 },
  });
  expect((await session.ask("Who are you?").result).output).toContain("I am a script");
  await session.send({ type: "delete_plan", revision: 1 });
  expect((await session.plan(task).result).outcome).toBe("planned");
});
