import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { snapshotFiles, sql, zero } from "../support/faults.ts";
import { folder } from "../support/folders.ts";
import { command, finish, scene } from "./scenes.ts";

test("doctor finds damaged snapshots and a damaged store, and says what to do", async () => {
  const { run, state } = await scene([command("touch a"), finish()]);
  const stores = async () => (await run(["doctor", "--json"])).events.filter(({ name }) => /Store|Snap/.test(name));
  await run(["run", "Work", "--allow", "*"]);
  expect(await stores()).toMatchObject([{ status: "ok" }, { status: "ok" }]);

  zero(snapshotFiles(state, /objects\/\w\w\/\w+$/)[0]);
  // The fourth page is an index of the sessions, which opening the store does not read.
  sql(state, "PRAGMA wal_checkpoint(TRUNCATE)");
  const store = join(state, "waymark.db");
  fs.writeFileSync(store, fs.readFileSync(store).fill(0, 3 * 4096, 4 * 4096));
  expect(await stores()).toMatchObject([
    { status: "problem", summary: expect.stringMatching(/is damaged.*move it aside/) },
    { status: "warning", summary: expect.stringContaining("1 damaged file"), fix: expect.any(Array) },
  ]);
});

test("a project that was moved by copying is told how to adopt its sessions", async () => {
  const { run, cwd: old } = await scene(["Hello."]);
  await run(["ask", "Hello?"]);
  fs.rmSync(old, { recursive: true });
  const cwd = folder();
  for (const name of ["sessions", "undo"])
    expect((await run([name], { cwd })).stderr).toContain(`waymark adopt ${old}`);
  expect((await run(["adopt", old], { cwd })).stdout).toContain("now has 1 session");
});
