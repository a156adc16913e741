import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { expect, inject } from "vitest";
import { launch } from "../support/cli.ts";
import { folder } from "../support/folders.ts";

/** How far apart the first seeds of searches that run side by side are. */
const SEEDS_APART = 1000;

/** Runs the search, fails with the seed and story of each failure, and returns the counts by kind. */
export async function search({ seed, rounds, stories = 0, faults = 0, workers = 1, onStory = undefined }) {
  const totals = {};
  function take({ seed, counts, failure, story }) {
    for (const [kind, count] of Object.entries({ ...counts, stories: 1 })) totals[kind] = (totals[kind] ?? 0) + count;
    const replay = `Replay: SEARCH_SEED=${seed} SEARCH_ROUNDS=${rounds} SEARCH_FAULTS=1 npm run test:slow -- search`;
    const account = failure && [`Seed ${seed}:`, ...story, failure, replay].join("\n");
    if (failure) expect.soft(failure, account).toBeUndefined();
    onStory?.(account ?? `Seed ${seed} passed. Faults so far: ${faultsIn(totals)}.`);
  }
  const share = { rounds, stories: stories / workers, faults: faults / workers };
  await Promise.all(Array.from({ length: workers }, (_, n) => play({ ...share, seed: seed + n * SEEDS_APART }, take)));
  return Object.fromEntries(Object.entries(totals).sort());
}

async function play(share, take) {
  const options = { dist: inject("dist"), scratch: folder(), ...share };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  // With a PID namespace of its own, nothing that it started outlives it. The shell reaps what a kill orphans.
  const namespaces = ["-Urmpf", "--mount-proc", "--kill-child", "sh", "-c", '"$@"; exit $?', "sh"];
  const program = [process.execPath, "--import", "tsx", "test/search/main.ts", ...flags];
  const { child, ended } = launch("unshare", [...namespaces, ...program], {
    cwd: resolve(import.meta.dirname, "../.."),
    env: { PATH: process.env.PATH, HOME: folder() },
  });
  for await (const line of createInterface({ input: child.stdout })) take(JSON.parse(line));
  const { code, stderr } = await ended;
  expect(code, stderr).toBe(0);
}

export function faultsIn(counts) {
  return Object.entries(counts).reduce((sum, [kind, count]) => sum + (kind.startsWith("fault") ? count : 0), 0);
}
