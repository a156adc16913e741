import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, done, eventsOf, lastText, scriptedAgent, scriptedSession } from "../../../test/support/agents.ts";
import { folder, put } from "../../../test/support/folders.ts";

const path = "specs/001-shop/tasks.md";
const tasks = `---
never: [vendor]
---
# Shop

Prices are in cents.

## Tasks
- [x] Set up
- [ ] Add the cart
  It holds items.
  - files: \`cart.js\`
  - check: \`test -f cart.js\`
- [ ] Add the total
`;
const update = (steps, more = {}) => call("update_plan", { steps, ...more });

async function planned(script, files = {}, options = {}) {
  const project = folder({ [path]: tasks, ...files });
  const made = await scriptedSession(script, { project, ...options });
  const from = (file = tasks, given = { path }) => made.session.planFrom(file, given).result;
  return { ...made, project, from };
}

test("whatever the model sends, the author's steps, words, order, checks and limits stay", async () => {
  const steps = [
    { id: "s3", title: "Sum", details: "Round down.", check: "test -f total.js", before: "s2", after: [] },
    { id: "new", title: "Install" },
    { id: "s2", details: "", files: ["a.js"], check: "true", once: true },
    { id: "s1", title: "Again", check: "false" },
  ];
  const { from, session } = await planned([
    update(steps, { title: "Mine", notes: "Use ESM.", remove: ["s1", "s2"], limits: { never: ["!vendor/x"] } }),
    update([], { notes: "Use CommonJS.", remove: ["new", "s3"] }),
  ]);
  const { plan } = await from();
  expect(plan).toMatchObject({ title: "Shop", source: path, revision: 2 });
  expect(plan.limits).toEqual({ never: ["vendor"] });
  expect(plan.steps).toEqual([
    { id: "s1", title: "Set up", status: "completed" },
    { id: "new", title: "Install", status: "pending" },
    {
      id: "s2",
      title: "Add the cart",
      details: "It holds items.",
      files: ["cart.js", "a.js"],
      check: "test -f cart.js",
      status: "pending",
    },
    { id: "s3", title: "Add the total", details: "Round down.", check: "test -f total.js", status: "pending" },
  ]);
  expect((await session.view()).revisions[1].changes.map(({ type }) => type)).toEqual([
    "notes",
    "added",
    "changed",
    "changed",
  ]);

  const revised = (await session.plan("Not ESM").result).plan;
  expect(revised.notes).toMatch(/^Prices are in cents\..*\n\nUse CommonJS\.$/s);
  expect(revised.notes).not.toContain("ESM");
  expect(revised.steps.map(({ id }) => id)).toEqual(["s1", "s2", "s3"]);
});

test("a hundred tasks get their checks in several calls, none retyped, and the user is told of those left", async () => {
  const many = Array.from({ length: 100 }, (_, at) => `- [ ] Task ${at + 1}\n`).join("");
  const checks = (first, last) =>
    update(Array.from({ length: last - first + 1 }, (_, at) => ({ id: `s${first + at}`, check: "true" })));
  const { from, model, session } = await planned([checks(1, 60), checks(61, 98), update([])], { [path]: many });
  const { plan, outcome } = await from(many);
  expect([outcome, plan.steps.filter(({ check }) => check).length]).toEqual(["planned", 98]);
  expect(lastText(model.requests[1])).toMatch(/40 later steps.*Task 61/s);
  expect((await eventsOf(session, "notice")).at(-1).text).toContain("no check for 2 of 100 steps");
});

test("any other document reaches the planner and every step, though the model replaces the notes twice", async () => {
  const text = "# Refunds\n\nA refund takes at most ten days.";
  const { from, apply, model, session } = await planned(
    [
      update([{ title: "Write it" }], { notes: "Mine." }),
      call("update_plan", { notes: "Other.", reason: "Learnt more" }),
      done(),
    ],
    { "idea.md": text },
  );
  await from(text, { path: "idea.md" });
  const { plan } = await apply();
  expect(plan).toMatchObject({ status: "completed", source: "idea.md", notes: `${text}\n\nOther.` });
  for (const request of model.requests) expect(request.text).toContain("at most ten days");
  await expect(session.planFrom(text).result).rejects.toThrow("has had no plan");
});

test("companions go whole or by their paths, never a secret or what lies outside, and afresh to a later process", async () => {
  const files = {
    ".env": "TOKEN=hidden",
    "specs/001-shop/SPEC.md": "Carts hold ten items.",
    "specs/001-shop/research.md": "Long. ".repeat(20_000),
    "specs/001-shop/contracts/api.yaml": "paths: carts",
    "specs/001-shop/contracts/.env": "TOKEN=hidden",
  };
  const { from, model, project, env, session } = await planned([update([])], files);
  symlinkSync("../../.env", join(project, "specs/001-shop/design.md"));
  symlinkSync(join(folder({ "x.md": "hidden" }), "x.md"), join(project, "specs/001-shop/plan.md"));
  const { plan } = await from();
  const { text } = model.requests[0];
  for (const part of ["ten items", "paths: carts", "need of: specs/001-shop/research.md"]) expect(text).toContain(part);
  expect(text).not.toMatch(/hidden|Long\./);

  put(project, { "specs/001-shop/SPEC.md": "Carts hold twenty items." });
  const later = scriptedAgent([done()], { project, env, maxMoves: 1 });
  await (await later.agent.openSession(session.id)).apply({ revision: plan.revision }).result;
  expect(later.model.requests[0].text).toContain("twenty items");
});
