import { futileLimits } from "../../plan/limits/futile.ts";
import type { GivenLimits } from "../../session/commands.ts";
import { limitsOf, type SessionState } from "../../session/state.ts";
import type { Workspace } from "../ports.ts";
import { type RunContext, tellOnce } from "../run/context.ts";

/** The sets that a path is tested against, spelt as the project's files are now. Each must allow it. */
export function limitsInForce(state: SessionState, workspace: Workspace | undefined): GivenLimits[] {
  return limitsOf(state).map((limits) => workspace?.locateLimits(limits).limits ?? limits);
}

/** Tells the user of limits that cannot do what they seem to. */
export async function warnOfLimits(run: RunContext): Promise<void> {
  const { workspace, log } = run;
  if (!workspace) return;
  const located = limitsOf(log.state).map((limits) => workspace.locateLimits(limits));
  const futile = futileLimits(located.map(({ limits }) => limits));
  for (const text of [...located.flatMap(({ warnings }) => warnings), ...futile]) await tellOnce(run, "warning", text);
}
