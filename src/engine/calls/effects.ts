import { whyNotWritable } from "../../plan/limits/limits.ts";
import type { FileChange } from "../../session/changes.ts";
import type { GivenLimits } from "../../session/commands.ts";
import type { Effects } from "../../session/log.ts";
import { say, sentences, type Words } from "../../text/messages/index.ts";
import { limitsInForce } from "../consent/limits-in-force.ts";
import type { Changes, Mark } from "../ports.ts";
import { type RunContext, tellOnce } from "../run/context.ts";

const MOST_NAMED = 10;
const UNKNOWN = say("snapshot_lost");

/** What changed since a snapshot, and which of it the limits do not allow. Where that cannot be known, the run pauses. */
export async function effectsSince(run: RunContext, mark: Mark | undefined): Promise<Effects | undefined> {
  if (!mark || !run.workspace) return undefined;
  const found = await run.workspace.changesSince(mark);
  const limits = limitsInForce(run.log.state, run.workspace);
  for (const warning of warningsAbout(limits, found)) await tellOnce(run, "warning", warning);
  if (run.log.state.parameters.commit && found.skipped.length > 0)
    await tellOnce(run, "warning", say("uncovered_not_committed"));
  if (found.unknown) await run.commit([{ type: "halt", how: "paused" }]);
  return effectsIn(limits, found.changes);
}

/** What the user must hear about the changes that are not recorded. */
export function warningsAbout(limits: GivenLimits[], { skipped, later = [], unknown }: Changes): Words[] {
  const isBeyond = (path: string): boolean => whyNotWritable(path, limits) !== undefined;
  // Files beyond the limits come first, so that the cut never hides them all.
  const warn = (paths: string[], what: Words, sentence: (path: string) => Words): Words[] => [
    ...paths
      .toSorted((a, b) => Number(isBeyond(b)) - Number(isBeyond(a)))
      .slice(0, MOST_NAMED)
      .map((path) => sentences(sentence(path), isBeyond(path) && say("uncovered_beyond"))),
    ...(paths.length > MOST_NAMED ? [say("more_of", { what, count: paths.length - MOST_NAMED })] : []),
  ];
  return [
    ...(unknown ? [UNKNOWN] : []),
    ...warn(skipped, say("uncovered_files"), (path) => say("uncovered_file", { file: path })),
    ...warn(later, say("late_files"), (path) => say("late_file", { file: path })),
  ];
}

export function effectsIn(limits: GivenLimits[], changes: FileChange[]): Effects | undefined {
  if (changes.length === 0) return undefined;
  return { changes, beyond: changes.map(({ path }) => path).filter((path) => whyNotWritable(path, limits)) };
}
