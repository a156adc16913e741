import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { cutShort, snapshotFiles, zero } from "../../../../test/support/faults.ts";
import { folder, tree } from "../../../../test/support/folders.ts";
import { manyFiles, nextSecond, watching } from "../../../../test/support/snapshots.ts";
import { invert } from "../../../session/changes.ts";

const LOOSE = /objects\/\w\w\/\w+$/;
const remove = (path) => fs.rmSync(path, { recursive: true });
const DAMAGE = [
  ["loose objects are zeroed", LOOSE, zero],
  ["a pack is cut short", /\.pack$/, cutShort],
  ["a pack is gone", /\.pack$/, remove],
  ["a pack's index is zeroed", /\.idx$/, zero],
  ["a baseline's index is zeroed", /\.index$/, zero],
  ["a baseline's other files are zeroed", /(\.id|\.ignore|latest)$/, zero],
  ["git's own files are zeroed", /(HEAD|config|attributes)$/, zero],
  ["the empty folders are gone", /(refs|tmp)$/, remove],
];

test.each(DAMAGE)("after %s, the next run sees a deletion and can undo it", async (_, pattern, damage) => {
  const root = folder(manyFiles());
  const before = tree(root);
  // Files whose times have settled are the ones that a later run would not read again.
  await nextSecond();
  const first = watching(root);
  await first.step("true");
  await first.snapshots.close();
  for (const path of snapshotFiles(first.state, pattern)) damage(path);
  const { step, undo } = watching(root, { state: first.state });
  const made = await step("rm many/149.txt many/99.txt");
  expect(made.names).toEqual(["deleted many/149.txt", "deleted many/99.txt"]);
  await undo(made);
  expect(tree(root)).toEqual(before);
});

test("damage in the middle of a run is repaired before a later command", async () => {
  const { step, undo, read, state } = watching(folder(manyFiles()));
  await nextSecond();
  await step("true");
  for (const path of snapshotFiles(state, /\.pack$/)) cutShort(path);
  const later = performance.now() + 2000;
  const clock = vi.spyOn(performance, "now").mockReturnValue(later);
  const made = await step("rm many/99.txt").finally(() => clock.mockRestore());
  await undo(made);
  expect(read("many/99.txt")).toBe("file 99\r\n");
});

test("a mark whose snapshot is damaged says that its changes are unknown", async () => {
  const { snapshots, state, sh } = watching(folder({ a: "a" }));
  const mark = await snapshots.mark("tree");
  sh("rm a");
  for (const path of snapshotFiles(state, LOOSE)) zero(path);
  expect(await snapshots.changesSince(mark)).toMatchObject({ unknown: true });
});

test("content that is damaged after its change is a conflict that says so", async () => {
  const { snapshots, state, step } = watching(folder(manyFiles()));
  const { changes } = await step("rm many/1.txt many/2.txt");
  for (const path of snapshotFiles(state, /\.pack$/)) cutShort(path);
  const { conflicts } = await snapshots.rebase(invert(changes));
  expect(conflicts.map(({ detail }) => /damaged/.test(detail))).toEqual([true, true]);
});
