import { expect, test } from "vitest";
import { stoppedSince } from "./due.ts";

const working = { id: "a", running: true, waiting: false };
const asking = { ...working, waiting: true };
const failed = { ...working, running: false, outcome: "failed" };

test.each([
  [[working], asking, ["waiting"]],
  [[working], failed, ["failed"]],
  [[working], working, []],
  [[asking], asking, []],
  [[failed], { ...failed, title: "Renamed" }, []],
  [[], asking, []],
  [[{ ...working, id: "b" }], failed, []],
])("after %j, %j is told as %j", (before, now, told) => {
  expect(stoppedSince(before, [now]).map(([, outcome]) => outcome)).toEqual(told);
});
