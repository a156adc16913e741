import { join } from "node:path";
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

for (let played = 0, faults = 0; played < Number(values.stories) || faults < Number(values.faults); played++) {
  const world = await newWorld(Number(values.seed) + played, { dist, scratch, disks, createAgent });
  const failure = await playStory(world, Number(values.rounds)).catch((error) =>
    error.code === "ERR_ASSERTION" ? error.message : error.stack,
  );
  await world.close();
  for (const why of world.forbidden.values()) world.count(`judged: forbidden file, ${why}`);
  const { seed, counts, story } = world;
  for (const [kind, count] of Object.entries(counts)) if (kind.startsWith("fault")) faults += count;
  console.log(JSON.stringify({ seed, counts, failure, story }));
}
process.exit();
