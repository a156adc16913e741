import { expect, test } from "vitest";
import { emptyView } from "../session/view.ts";
import { Narrator } from "./updates.ts";

test.each([
  [{ cost: 0.25 }, { amount: 0.25, currency: "USD" }],
  [{ costAtLeast: 0.25 }, null],
])("after a move the editor is told the context, and of %j the cost %j", (known, cost) => {
  const usage = { input: 90, output: 10, cached: 0, ...known };
  const view = { ...emptyView, usage, context: { tokens: 100, window: 1000 } };
  const updates = new Narrator("/").tell({ type: "move", text: "", calls: [], usage, seq: 1, at: 0 }, view);
  expect(updates).toMatchObject([{ sessionUpdate: "usage_update", used: 100, size: 1000, cost }]);
});
