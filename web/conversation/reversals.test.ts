import { expect, it } from "vitest";
import { reversalsOf } from "./reversals.ts";

const files = [{ path: "a", change: "added" }];
const at = (event) => ({ kind: "milestone", event });
const ENTRIES = {
  task: () => at({ type: "record", record: { files } }),
  talk: () => at({ type: "record", record: { files: [] } }),
  write: () => ({ kind: "call", files }),
  stop: () => at({ type: "run_ended" }),
  plan: () => at({ type: "plan", fresh: true }),
  start: (step) => at({ type: "step_started", step }),
  undo: (step) => at({ type: "undone", step }),
  redo: (step) => at({ type: "redone", step }),
  redoEarlier: (id) => at({ type: "redone", earlier: { plan: 1, id } }),
};

it.each([
  ["write task write task talk", 3, -1],
  ["task task undo", 0, 2],
  ["task task undo undo", -1, 3],
  ["task task undo undo redo", 4, 2],
  ["task task undo undo redo redo", 5, -1],
  ["task write stop", 2, -1],
  ["task write stop undo", 0, 3],
  ["task plan start:a", -1, -1],
  ["plan start:a start:b undo:b undo:a redo:a", -1, 3],
  ["plan start:a undo:a start:a", -1, -1],
  ["plan start:a undo:a plan start:a", -1, 2],
  ["plan start:a undo:a plan redoEarlier:a", -1, -1],
])("after %s, offers Undo at entry %i and Redo at %i", (story, undo, redo) => {
  const items = story.split(" ").map((word) => ENTRIES[word.split(":")[0]](word.split(":")[1]));
  const offered = reversalsOf(items);
  expect([items.indexOf(offered.undo), items.indexOf(offered.redo)]).toEqual([undo, redo]);
});
