import type { StepRecord } from "../../session/events.ts";
import { recordOrBlank } from "../../session/marks.ts";
import type { SessionState } from "../../session/state.ts";
import type { Stop } from "../run/context.ts";

/** How a record falls short of `--require`, if it does. `unagreed` are changed tests that nobody listed or accepted. */
export function shortfall(
  { parameters }: { parameters: Pick<SessionState["parameters"], "require"> },
  record: Partial<StepRecord>,
  unagreed: string[] = [],
): string | undefined {
  const { require = "none" } = parameters;
  if (require === "none") return undefined;
  if (!record.verified) return `not verified: ${record.unverified}`;
  if (require === "verified") return undefined;
  if (record.proved === false) return "not proved: its check passes without its changes to code";
  if (!record.proved) return `not proved: ${record.whyNoProof ?? "its check was never tried without its changes"}`;
  if (unagreed.length === 0) return undefined;
  return `proved only with changed tests that the plan did not list and nobody has accepted: ${unagreed.join(", ")}`;
}

/** The failure of a completed plan in which a step falls short of `--require`. */
export function unmetRequirement(state: SessionState): Stop | undefined {
  const { plan } = state.view;
  if (plan?.status !== "completed" || !state.parameters.require) return undefined;
  for (const [index, step] of plan.steps.entries()) {
    const short = step.status === "completed" && shortfall(state, recordOrBlank(state, step));
    if (short)
      return {
        outcome: "failed",
        reason: `Every step must be ${state.parameters.require}, and step ${index + 1} (${step.title}) is ${short}.`,
      };
  }
  return undefined;
}
