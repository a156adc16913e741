import type { StepRecord } from "../../session/events.ts";
import { recordOrBlank } from "../../session/marks.ts";
import type { SessionState } from "../../session/state.ts";
import { say, type Words, worded, wordsIn } from "../../text/messages/index.ts";
import { type RunContext, type Stop, stopBecause } from "../run/context.ts";

/** How a record falls short of `--require`, if it does. `unagreed` are changed tests that nobody listed or accepted. */
export function shortfall(
  { parameters }: { parameters: Pick<SessionState["parameters"], "require"> },
  record: Partial<StepRecord>,
  unagreed: string[] = [],
): Words | undefined {
  const { require = "none" } = parameters;
  if (require === "none") return undefined;
  if (!record.verified) return say("short_unverified", { why: wordsIn(record, "unverified") });
  if (require === "verified") return undefined;
  if (record.proved === false) return say("short_passes_without");
  if (!record.proved) return say("short_unproved", { why: wordsIn(record, "whyNoProof") || say("never_tried") });
  if (unagreed.length === 0) return undefined;
  return say("short_changed_tests", { files: unagreed.join(", ") });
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
        ...worded(
          "reason",
          say("requirement_unmet", {
            required: say(state.parameters.require === "proved" ? "proved" : "verified"),
            step: index + 1,
            title: step.title,
            standing: short,
          }),
        ),
      };
  }
  return undefined;
}

/** With no project, the check that every step must pass can only be a function. Without it no work may be done. */
export function missingCommonCheck({ log, checks, workspace }: RunContext): Stop | undefined {
  const check = log.state.parameters.check?.command;
  if (check === undefined || workspace || checks.has(check)) return undefined;
  const reason = say("common_check_not_run", { check, why: say("no_such_check", { check }) });
  return stopBecause("failed", reason, "settings");
}
