import { expect, it } from "vitest";
import { applyEdits } from "../../src/plan/edits.ts";
import { parsePlan } from "../../src/plan/file/parse.ts";
import { draftOf, isDirty, withEdit } from "./draft.ts";

const saved = parsePlan("1. A\n2. B\n3. C");
const titles = ({ plan }) => plan.steps.map(({ title }) => title).join("");
const edited = (...edits) => edits.reduce((unsaved, edit) => withEdit(saved, draftOf(saved, unsaved), edit), []);

it("is clean again when an edit is taken back by hand", () => {
  const unsaved = edited({ type: "move", id: "s1" }, { type: "move", id: "s1", before: "s2" });
  expect(isDirty(draftOf(saved, unsaved))).toBe(false);
});

it("lays the edits over a newer revision, field by field", () => {
  const unsaved = edited({ type: "reword", id: "s1", title: "X" }, { type: "delete", id: "s2" });
  const newer = applyEdits(saved, [
    { type: "reword", id: "s1", check: "true" },
    { type: "add", step: { title: "D" } },
  ]);
  const draft = draftOf(newer, unsaved);
  expect([titles(draft), draft.plan.steps[0].check, draft.stranded]).toEqual(["XCD", "true", []]);
});

it("does nothing twice when the saved edits come back as a revision", () => {
  const unsaved = edited(
    { type: "add", step: { id: "new", title: "D" } },
    { type: "delete", id: "s1" },
    { type: "reword", id: "s2", title: "X" },
  );
  const draft = draftOf(applyEdits(saved, unsaved), unsaved);
  expect([titles(draft), isDirty(draft)]).toEqual(["XCD", false]);
});

it("strands an edit whose step is gone or has started, and keeps the others", () => {
  const unsaved = edited(...["s1", "s2", "s3"].map((id) => ({ type: "reword", id, title: "X" })));
  const newer = {
    ...saved,
    status: "in_progress",
    steps: [{ ...saved.steps[0], status: "in_progress" }, saved.steps[2]],
  };
  const draft = draftOf(newer, unsaved);
  expect([titles(draft), draft.stranded.map(({ id }) => id)]).toEqual(["AX", ["s1", "s2"]]);
  expect(withEdit(newer, draft, { type: "reword", id: "s3", title: "C" })).toEqual(draft.stranded);
});

it("keeps edits that are valid only in another order when a third no longer fits", () => {
  const base = applyEdits(saved, [{ type: "reword", id: "s2", after: ["s1"] }]);
  const lost = { type: "add", step: { id: "new", title: "D" }, before: "gone" };
  const draft = draftOf(base, [
    { type: "move", id: "s2", before: "s1" },
    lost,
    { type: "reword", id: "s2", after: [] },
  ]);
  expect([titles(draft), draft.stranded]).toEqual(["BAC", [lost]]);
});

it("gathers what is typed into a step that has started, which fits again once the step is paused", () => {
  const running = {
    ...saved,
    status: "in_progress",
    steps: saved.steps.with(0, { ...saved.steps[0], status: "in_progress" }),
  };
  const draft = draftOf(running, edited({ type: "reword", id: "s1", title: "X" }));
  const unsaved = withEdit(running, draft, { type: "reword", id: "s1", check: "true" });
  const both = [{ type: "reword", id: "s1", title: "X", check: "true" }];
  expect(draftOf(running, unsaved)).toMatchObject({ edits: [], stranded: both });
  expect(draftOf({ ...running, status: "stopped" }, unsaved)).toMatchObject({ edits: both, stranded: [] });
});
