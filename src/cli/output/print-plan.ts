import type { Session } from "../../agent/api.ts";
import { formatPlan } from "../../plan/file/format.ts";
import type { Plan } from "../../plan/plan.ts";
import { print } from "./print.ts";

/** On a terminal the plan is for reading. Anywhere else it is what `--out` writes, so `> plan.md` works as well. */
export async function printPlan(session: Session, plan: Plan): Promise<void> {
  print((process.stdout.isTTY ? formatPlan(plan) : await session.exportPlan()).trimEnd());
}
