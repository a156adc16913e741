import type { Row } from "./measure.ts";
import { modules, type PortingPlan, timePlan } from "./ported-modules.ts";

/** What the extra runs add to ten steps on separate files, each of three one-second model calls and a two-second check. */
export async function benchProof(): Promise<Row[]> {
  const names = modules(10);
  const files = { "check.sh": 'sleep 2; grep -q const "$@"\n' };
  const plans: Record<string, PortingPlan> = {
    "ten different checks": { names, files, check: (name) => `sh check.sh ${name}.js` },
    "one shared check": { names, files, check: () => "sh check.sh module*.js" },
  };
  const rows: Row[] = [];
  for (const [name, plan] of Object.entries(plans)) {
    const [off, on] = [await timePlan({ ...plan, proof: false }), await timePlan(plan)];
    rows.push(
      { measure: `${name}, --no-proof`, value: off, unit: "ms" },
      { measure: `${name}, with proof`, value: on, unit: "ms" },
      { measure: `${name}: added by proof`, value: (on / off - 1) * 100, unit: "%" },
    );
  }
  return rows;
}
