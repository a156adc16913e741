import { whyNotWritable } from "../../plan/limits/limits.ts";
import type { FileChange } from "../../session/changes.ts";
import type { GivenLimits } from "../../session/commands.ts";
import type { Effects } from "../../session/log.ts";
import { limitsInForce } from "../consent/limits-in-force.ts";
import type { Changes, Mark } from "../ports.ts";
import { type RunContext, tellOnce } from "../run/context.ts";

const MOST_NAMED = 10;
const UNKNOWN =
  "The snapshot from before a command is damaged or pruned, so what that command changed is not known: it cannot be undone, and was not held to the limits. Look over the project's files yourself before you resume.";

/** What changed since a snapshot, and which of it the limits do not allow. Where that cannot be known, the run pauses. */
export async function effectsSince(run: RunContext, mark: Mark | undefined): Promise<Effects | undefined> {
  if (!mark || !run.workspace) return undefined;
  const found = await run.workspace.changesSince(mark);
  const limits = limitsInForce(run.log.state, run.workspace);
  for (const warning of warningsAbout(limits, found)) await tellOnce(run, "warning", warning);
  if (run.log.state.parameters.commit && found.skipped.length > 0)
    await tellOnce(run, "warning", "Files that undo does not cover are left out of the step's commit too.");
  if (found.unknown) await run.commit([{ type: "halt", how: "paused" }]);
  return effectsIn(limits, found.changes);
}

/** What the user must hear about the changes that are not recorded. */
export function warningsAbout(limits: GivenLimits[], { skipped, later = [], unknown }: Changes): string[] {
  const isBeyond = (path: string): boolean => whyNotWritable(path, limits) !== undefined;
  // Files beyond the limits come first, so that the cut never hides them all.
  const warn = (paths: string[], what: string, sentence: (path: string) => string): string[] => [
    ...paths
      .toSorted((a, b) => Number(isBeyond(b)) - Number(isBeyond(a)))
      .slice(0, MOST_NAMED)
      .map((path) => sentence(path) + (isBeyond(path) ? " It is beyond the limits, and cannot be reverted." : "")),
    ...(paths.length > MOST_NAMED ? [`${what}: ${paths.length - MOST_NAMED} more.`] : []),
  ];
  return [
    ...(unknown ? [UNKNOWN] : []),
    ...warn(
      skipped,
      "Files that undo does not cover",
      (path) => `Undo does not cover ${path}: it is too large, unreadable, or was ignored until now.`,
    ),
    ...warn(
      later,
      "Files changed after the run had stopped",
      (path) =>
        `${path} was changed after the run had stopped. That does not count as the step's change, and undo keeps it.`,
    ),
  ];
}

export function effectsIn(limits: GivenLimits[], changes: FileChange[]): Effects | undefined {
  if (changes.length === 0) return undefined;
  return { changes, beyond: changes.map(({ path }) => path).filter((path) => whyNotWritable(path, limits)) };
}
