import type { Row } from "./measure.ts";
import { modules, timePlan } from "./ported-modules.ts";

const WIDTH = 4;

/** Eight independent steps of three model calls and a check each, with the store, the sandbox and snapshots on. */
export async function benchParallel(): Promise<Row[]> {
  const plan = { names: modules(8), check: (name: string) => `grep -q const ${name}.js` };
  const inOrder = await timePlan(plan);
  const atOnce = await timePlan({ ...plan, parallel: WIDTH });
  return [
    { measure: "eight independent steps, in order", value: inOrder, unit: "ms" },
    { measure: `eight independent steps, --parallel ${WIDTH}`, value: atOnce, unit: "ms" },
    { measure: `speed-up of --parallel ${WIDTH}`, value: inOrder / atOnce, unit: "×" },
  ];
}
