import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { mountDisk } from "./disk.ts";
import { playStory } from "./story.ts";
import { newWorld } from "./world.ts";

// Plays one story for each seed from `--seed` on, until it has played `--stories` and `--faults` have struck. It prints
// a line of JSON for each. It mounts disks, so `search.ts` starts it in namespaces of its own.

const names = ["dist", "scratch", "seed", "rounds", "stories", "faults"];
const { values } = parseArgs({ options: Object.fromEntries(names.map((name) => [name, { type: "string" }])) });
const { dist, scratch } = values;
const { createAgent } = await import(join(dist, "index.js"));
const disks = { project: mountDisk(join(scratch, "project")), state: mountDisk(join(scratch, "state")) };

/** Resolves, with the processes that are left, once the story has stood still for a minute. */
async function stuck({ story }) {
  for (let told = -1; told < story.length; await sleep(60_000)) told = story.length;
  return `Stuck: nothing happens.\n${execFileSync("ps", ["-efww", "--forest"], { encoding: "utf8" })}`;
}

for (let played = 0, faults = 0; played < Number(values.stories) || faults < Number(values.faults); played++) {
  const world = await newWorld(Number(values.seed) + played, { dist, scratch, disks, createAgent });
  const failure = await Promise.race([playStory(world, Number(values.rounds)), stuck(world)]).catch((error) =>
    error.code === "ERR_ASSERTION" ? error.message : error.stack,
  );
  for (const why of world.forbidden.values()) world.count(`judged: forbidden file, ${why}`);
  const { seed, counts, story } = world;
  for (const [kind, count] of Object.entries(counts)) if (kind.startsWith("fault")) faults += count;
  console.log(JSON.stringify({ seed, counts, failure, story }));
  await world.close();
}
process.exit();
