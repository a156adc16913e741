import { whyNotWritable } from "../../plan/limits/limits.ts";
import type { FileChange } from "../../session/changes.ts";
import type { GivenLimits } from "../../session/commands.ts";
import type { Effects } from "../../session/log.ts";
import { limitsInForce } from "../consent/limits-in-force.ts";
import type { Mark } from "../ports.ts";
import { type RunContext, tellOnce } from "../run/context.ts";

const MOST_WARNINGS = 10;

/** What changed since a snapshot, and which of it the limits do not allow. */
export async function effectsSince(run: RunContext, mark: Mark | undefined): Promise<Effects | undefined> {
  if (!mark || !run.workspace) return undefined;
  const { changes, skipped } = await run.workspace.changesSince(mark);
  const limits = limitsInForce(run.log.state, run.workspace);
  for (const path of skipped.slice(0, MOST_WARNINGS)) {
    const beyond = whyNotWritable(path, limits) ? " It is beyond the limits, and cannot be reverted." : "";
    await tellOnce(
      run,
      "warning",
      `Undo does not cover ${path}: it is too large, unreadable, or was ignored until now.${beyond}`,
    );
  }
  return effectsIn(limits, changes);
}

export function effectsIn(limits: GivenLimits[], changes: FileChange[]): Effects | undefined {
  if (changes.length === 0) return undefined;
  return { changes, beyond: changes.map(({ path }) => path).filter((path) => whyNotWritable(path, limits)) };
}
