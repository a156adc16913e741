import type { Session } from "../../agent/api.ts";
import { formatPlan, formatStep } from "../../plan/file/format.ts";
import { withMarks } from "../../plan/file/marks.ts";
import { describeLimits } from "../../plan/limits/limits.ts";
import type { Plan, Step } from "../../plan/plan.ts";
import { isLong, outline, stepsAhead } from "../../present/outline.ts";
import { titleOf } from "./event-lines.ts";
import { type Line, paragraphs, print, styled } from "./print.ts";

/** On a terminal the plan is for reading. Anywhere else it is what `--out` writes, so `> plan.md` works as well. */
export async function printPlan(session: Session, plan: Plan): Promise<void> {
  print((process.stdout.isTTY ? formatPlan(plan) : await session.exportPlan()).trimEnd());
}

/** The same at the end of a run, where a long plan would push all else off the terminal. */
export async function printPlanInBrief(session: Session, whole: Plan): Promise<void> {
  if (!process.stdout.isTTY || !isLong(whole)) return printPlan(session, whole);
  const plan = withMarks(whole);
  const steps = outlineLines(plan, stepsAhead(plan), (step, number) => [
    formatStep({ ...step, phase: undefined }, number),
  ]);
  print(...paragraphs([styled("bold", titleOf(whole))], describeLimits(whole.limits), steps));
}

export function outlineLines(plan: Plan, shown: Set<Step>, stepLines: (step: Step, number: number) => Line[]): Line[] {
  const lines = outline(plan, shown).flatMap((row): Line[] => {
    if (row.kind === "step") return stepLines(row.step, row.number);
    return [row.kind === "phase" ? styled("cyan", `${row.title} (${row.summary})`) : styled("dim", `… ${row.summary}`)];
  });
  return shown.size < plan.steps.length
    ? [...lines, styled("dim", "Some steps are folded. waymark show prints them all.")]
    : lines;
}
