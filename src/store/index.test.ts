import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { sleepPastLease } from "../../test/support/faults.ts";
import { folder } from "../../test/support/folders.ts";
import { summarize } from "../session/summary.ts";
import { emptyView } from "../session/view.ts";
import { Database } from "./database.ts";
import { openStore } from "./index.ts";

function open(path, key = "project", now = Date.now) {
  const store = openStore(path, key, now);
  onTestFinished(() => store.close());
  return store;
}

const titled = (seq, title) => ({ type: "title", title, seq, at: 0 });

test("an append that expects a stale sequence number is refused, from any connection", async () => {
  const path = `${folder()}/new/store.db`;
  const [first, second] = [open(path), open(path)];
  await first.create(summarize("s", emptyView, 1));

  expect(await first.append("s", 0, [titled(1, "nul \0, ' and \ud800")])).toBe(true);
  expect([await second.append("s", 0, [titled(1, "late")]), await second.append("s", 5, [titled(6, "early")])]).toEqual(
    [false, false],
  );
  expect(await second.read("s", 0)).toEqual([titled(1, "nul \0, ' and \ud800")]);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("sessions are listed under their key, latest first, and go with their events", async () => {
  const path = `${folder()}/store.db`;
  const [mine, theirs] = [open(path), open(path, "other")];
  for (const [id, updated] of [
    ["a", 2],
    ["b", 1],
  ])
    await mine.create(summarize(id, emptyView, updated));
  await mine.append("a", 0, [titled(1, "A")]);

  expect([(await mine.sessions()).map(({ id }) => id), await mine.sessions("%"), await theirs.sessions()]).toEqual([
    ["a", "b"],
    [],
    [],
  ]);
  await mine.delete("a");
  expect(await mine.read("a", 0)).toEqual([]);
  await expect(mine.append("a", 1, [titled(2, "B")])).rejects.toThrow(/deleted/);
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

test("a lease is free at once when its process dies", async () => {
  const path = `${folder()}/store.db`;
  const store = open(path);
  const script = `import { openStore } from ${JSON.stringify(new URL("index.ts", import.meta.url).href)};
    await openStore(process.argv[1], "project", Date.now).lease("l", "child", 600_000);
    console.log("held"); setInterval(() => {}, 1000);`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script, path]);
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");

  expect(await store.lease("l", "parent", 100)).toBe(false);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(await store.lease("l", "parent", 100)).toBe(true);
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
