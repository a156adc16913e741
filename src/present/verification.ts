import { isOnce } from "../plan/checks/command.ts";
import type { Step } from "../plan/plan.ts";
import type { CheckResult } from "../session/events.ts";
import type { SessionView } from "../session/view.ts";

/** What `verify` found for a step, or with no step for the check that follows every step. */
export interface Verification {
  step?: string;
  result: "passed" | "failed" | "not_run" | "once" | "no_check" | "skipped" | "not_finished";
  check?: string;
  /** Of a check that failed. */
  output?: string;
}

/** Each step's result, given the runs of checks that a verification made, in their order. */
export function verifications({ plan }: Pick<SessionView, "plan">, runs: CheckResult[]): Verification[] {
  const latest = new Map(runs.map((run) => [run.check, run]));
  const ofSteps = (plan?.steps ?? []).map((step): Verification => {
    const [why, run] = [whyLeftOut(step), latest.get(step.check ?? "")];
    return { step: step.id, ...(!why && run ? resultOf(run) : { result: why ?? "not_run", check: step.check }) };
  });
  const told = new Set(
    ofSteps.flatMap(({ result, check }) => (result === "passed" || result === "failed" ? check : [])),
  );
  return [...ofSteps, ...[...latest.values()].filter(({ check }) => !told.has(check)).map(resultOf)];
}

function resultOf({ check, passed, output }: CheckResult): Verification {
  return passed ? { result: "passed", check } : { result: "failed", check, output };
}

function whyLeftOut(step: Step): Verification["result"] | undefined {
  if (step.status === "skipped") return "skipped";
  if (step.status !== "completed") return "not_finished";
  if (!step.check) return "no_check";
  return isOnce(step) ? "once" : undefined;
}
