import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { folder, put } from "../../../../test/support/folders.ts";
import { manyFiles, watching } from "../../../../test/support/snapshots.ts";
import { invert } from "../../../session/changes.ts";

/** Opens and closes another project on that day, which is when the state folder is tidied. */
async function openOn(day, state) {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(day) });
  onTestFinished(() => vi.useRealTimers());
  await watching(folder(), { state }).snapshots.close();
}

test("snapshots are private, last 30 days past their month, and then undo says that they are gone", async () => {
  const now = new Date();
  const daysPastMonth = (days) => Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1, 1 + days);
  const { step, root, state } = watching(folder(manyFiles()));
  const { changes } = await step("rm many/1.txt");
  expect(fs.statSync(join(state, "snapshots")).mode & 0o777).toBe(0o700);

  await openOn(daysPastMonth(29), state);
  expect((await watching(root, { state }).snapshots.rebase(invert(changes))).conflicts).toEqual([]);

  await openOn(daysPastMonth(31), state);
  const { snapshots } = watching(root, { state });
  expect((await snapshots.rebase(invert(changes))).conflicts).toMatchObject([
    { path: "many/1.txt", detail: expect.stringContaining("pruned") },
  ]);
  expect(await snapshots.diff(changes)).toContain("no longer kept");
});

test("the copies of a dead process are swept, and those of a live one are not", async () => {
  const { snapshots, state } = watching(folder({ a: "" }));
  const live = dirname((await snapshots.copy()).dir);
  const dead = live.replace(`-${process.pid}-`, `-${spawnSync("true").pid}-`);
  put(dead, { "tree/a": "" });
  await watching(folder(), { state }).snapshots.close();
  expect([live, dead].map(fs.existsSync)).toEqual([true, false]);
});
