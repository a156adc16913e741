import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, done, scriptedSession } from "../../../../test/support/agents.ts";
import { folder } from "../../../../test/support/folders.ts";
import { spiedGit, watching } from "../../../../test/support/snapshots.ts";

const SIZE = 600_000;
/** Bytes that do not compress. */
const NOISE = createHash("shake256", { outputLength: SIZE }).update("noise").digest();

function stored(state, ending = "") {
  const files = fs.readdirSync(join(state, "snapshots"), { recursive: true, withFileTypes: true });
  return files
    .filter((file) => file.isFile() && file.name.endsWith(ending))
    .map((file) => join(file.parentPath, file.name));
}

const bytesIn = (state) => stored(state).reduce((sum, file) => sum + fs.statSync(file).size, 0);

/** A run that appends to the large file, and is still open. */
async function appended(root, options, times) {
  const run = watching(root, options);
  const steps = [];
  for (let count = 0; count < times; count++) steps.push(await run.step("echo line >> big"));
  return { ...run, steps };
}

async function undoesAll(run, steps) {
  for (const step of steps.toReversed()) await run.undo(step);
  expect(fs.readFileSync(join(run.root, "big")).equals(NOISE)).toBe(true);
}

test("a run's versions of a large file take little more room than one, and can be undone", async () => {
  const project = folder({ big: NOISE });
  const appends = [1, 2, 3, 4].map((line) => call("run_command", { command: `echo ${line} >> big` }));
  const { session, env } = await scriptedSession([...appends, done()], { project });
  await session.run("Append").result;
  expect(bytesIn(env.WAYMARK_HOME)).toBeLessThan(SIZE * 1.2);
  await session.send({ type: "undo" });
  expect(fs.readFileSync(join(project, "big")).equals(NOISE)).toBe(true);
});

test("later runs add to the same pack, while a process that was open all along still reads every version", async () => {
  const [root, state] = [folder({ big: NOISE }), folder()];
  const open = await appended(root, { state }, 1);
  const steps = [...open.steps];
  for (let runs = 0; runs < 3; runs++) {
    const run = await appended(root, { state }, 1);
    steps.push(...run.steps);
    await run.snapshots.close({ pack: true });
  }
  expect(stored(state, ".pack")).toHaveLength(1);
  expect(bytesIn(state)).toBeLessThan(SIZE * 2.2);
  await undoesAll(open, steps);
});

test("two processes that pack at once lose nothing", async () => {
  const [root, state] = [folder({ big: NOISE }), folder()];
  const runs = [
    await appended(root, { state }, 2),
    await appended(root, { state }, 2),
    await appended(root, { state }, 2),
  ];
  await runs[0].snapshots.close({ pack: true });
  await Promise.all(runs.slice(1).map((run) => run.snapshots.close({ pack: true })));
  await undoesAll(
    watching(root, { state }),
    runs.flatMap((run) => run.steps),
  );
});

test("packing that is killed removes nothing", async () => {
  const [root, state] = [folder({ big: NOISE }), folder()];
  const { env, calls } = spiedGit('case "$*" in *pack-objects*) "$git" "$@"; kill -9 $$;; esac; exec "$git" "$@"');
  const run = await appended(root, { state, env }, 2);
  await run.snapshots.close({ pack: true });
  expect(calls().join()).toContain("pack-objects");
  await undoesAll(watching(root, { state }), run.steps);
});

test("packed objects are not taken for lost ones, which would have every file read again", async () => {
  const [root, state] = [folder({ big: NOISE }), folder()];
  await (await appended(root, { state }, 2)).snapshots.close({ pack: true });
  const baselines = stored(state, ".index");
  await watching(root, { state }).step("true");
  expect(stored(state, ".index")).toEqual(baselines);
});
