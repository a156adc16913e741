import { availableParallelism, cpus } from "node:os";
import type { Row } from "./measure.ts";

const BENCHMARKS: Record<string, () => Promise<Row[]>> = {
  moves: async () => (await import("./moves.ts")).benchMoves(),
  plans: async () => (await import("./plans.ts")).benchPlans(),
  scaling: async () => (await import("./plans.ts")).benchScaling(),
  growth: async () => (await import("./growth.ts")).benchGrowth(),
  sessions: async () => (await import("./sessions.ts")).benchSessions(),
  workers: async () => (await import("./workers/index.ts")).benchWorkers(),
  snapshots: async () => (await import("./snapshots.ts")).benchSnapshots(),
  parallel: async () => (await import("./parallel.ts")).benchParallel(),
  proof: async () => (await import("./proof.ts")).benchProof(),
  panel: async () => (await import("./panel.ts")).benchPanel(),
  size: async () => (await import("./size.ts")).benchSize(),
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const [name, run] of Object.entries(BENCHMARKS)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n${name}`);
  for (const { measure, value, unit } of await run()) {
    const figure = value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0 });
    console.log(`  ${measure.padEnd(64)} ${figure.padStart(8)} ${unit}`);
  }
}
