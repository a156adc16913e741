import { resolve } from "node:path";
import { formatPlan } from "../../plan/file/format.ts";
import { WaymarkError } from "../../text/errors.ts";
import type { Flags } from "../flags.ts";
import { withPlanFile } from "../input.ts";
import { print, printJson, tell, warning } from "../output/print.ts";
import { printPlan } from "../output/print-plan.ts";
import type { Handler } from "./handler.ts";

export const show: Handler = ([file], flags) => (file === undefined ? showStored(flags) : showFile(file, flags));

/** Needs no store, no settings and no model. */
async function showFile(file: string, flags: Flags): Promise<number> {
  if (flags.session) throw new WaymarkError("invalid", "Give a plan file or --session, not both.");
  const { parsePlanFile } = await import("../../plan/file/parse.ts");
  const read = await withPlanFile(file, (bytes) => parsePlanFile(bytes, { path: resolve(file) }));
  const { plan, hashes, format, warnings } = read;
  if (flags.json) printJson({ ...plan, format, warnings });
  else {
    print(formatPlan(plan, hashes).trimEnd());
    // On stderr, so that what is printed can be saved as a plan file. Last, so that a long plan does not bury it.
    tell(`Format: ${format}`, ...warnings.map(warning));
  }
  return 0;
}

async function showStored(flags: Flags): Promise<number> {
  const { sessionWithPlan, withAgent } = await import("../context.ts");
  return withAgent(flags, async (context) => {
    const session = await sessionWithPlan(context);
    const { plan } = await session.view();
    if (!plan) throw new WaymarkError("not_found", `Session ${session.id} has no plan.`);
    if (flags.json) printJson(plan);
    else await printPlan(session, plan);
    return 0;
  });
}
