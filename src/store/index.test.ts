import { statSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { sleepPastLease } from "../../test/support/faults.ts";
import { folder } from "../../test/support/folders.ts";
import { Database } from "./database.ts";
import { openStore } from "./index.ts";

function open(path, key = "project", now = Date.now) {
  const store = openStore(path, key, now);
  onTestFinished(() => store.close());
  return store;
}

test("the file is private, in a folder that is made for it", () => {
  const path = `${folder()}/new/store.db`;
  open(path);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("a lease is held until it expires, and after that only by a process that is known to be alive", async () => {
  let time = 0;
  const state = folder();
  const store = open(`${state}/waymark.db`, "", () => time);
  expect([
    await store.lease("l", "one", 100),
    await store.lease("l", "two", 100),
    await store.lease("l", "one", 100),
  ]).toEqual([true, false, true]);
  time = 100;
  if (process.platform === "linux")
    expect([await store.lease("l", "two", 100), await store.stalledHolder("l")]).toEqual([false, process.pid]);
  sleepPastLease(state, "l");
  expect([await store.holder("l"), await store.lease("l", "two", 100)]).toEqual([undefined, true]);
  await store.release("l", "two");
  await store.renew("l", "one", 100);
  expect([await store.holder("l"), await store.lease("l", "two", 100)]).toEqual([undefined, true]);
  await store.release("l", "one");
  expect(await store.holder("l")).toBe("two");
});

test("a store of a newer version, or a file that is none, is refused and left alone", () => {
  const root = folder();
  const newer = new Database(`${root}/newer.db`);
  newer.run("PRAGMA user_version = 99");
  newer.close();
  writeFileSync(`${root}/notes.db`, "These are somebody's notes. ".repeat(40));

  expect(() => open(`${root}/newer.db`)).toThrow(/newer Waymark \(store version 99\)/);
  expect(() => open(`${root}/notes.db`)).toThrow(/damaged or is not a Waymark store/);
  expect(statSync(`${root}/notes.db`).size).toBe(1120);
});
