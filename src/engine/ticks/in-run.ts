import { type RunContext, tellOnce } from "../run/context.ts";
import { filesDue } from "./due.ts";

/** Writes the ticks that are due. The caller sees to it that no lane is changing the project meanwhile. */
export async function tickInRun(run: RunContext): Promise<void> {
  const { log, workspace, commit } = run;
  if (!workspace || filesDue(log.state).length === 0 || run.fence.reason !== undefined) return;
  if (await run.lockProject()) return;
  const { writeTicks } = await import("./write.ts");
  await writeTicks({ state: log.state, workspace, commit, warn: (text) => tellOnce(run, "warning", text) });
}
