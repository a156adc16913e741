import { fromMarks, toMarks } from "../../text/display.ts";
import type { Limits, Plan, Step } from "../plan.ts";

type Convert = (text: string, kind: "code" | "prose") => string;

/** The plan as its file says it: a character that a reader could not see is a mark, such as "⟨U+001B⟩". */
export function withMarks(plan: Plan): Plan {
  return convertPlan(plan, toMarks);
}

export function withoutMarks(plan: Plan): Plan {
  return convertPlan(plan, fromMarks);
}

function convertPlan(plan: Plan, convert: Convert): Plan {
  const code = (text: string): string => convert(text, "code");
  const prose = (text: string): string => convert(text, "prose");
  const convertStep = (step: Step): Step => ({
    ...step,
    id: code(step.id),
    title: prose(step.title),
    ...(step.details && { details: prose(step.details) }),
    ...(step.files && { files: step.files.map(code) }),
    ...(step.check && { check: code(step.check) }),
    ...(step.after && { after: step.after.map(code) }),
    ...(step.phase && { phase: prose(step.phase) }),
    ...(step.done && { done: prose(step.done) }),
  });
  const limits: Limits = Object.fromEntries(Object.entries(plan.limits).map(([key, list]) => [key, list?.map(code)]));
  const { title, task, notes, steps } = plan;
  return {
    ...plan,
    title: prose(title),
    task: prose(task),
    notes: prose(notes),
    limits,
    steps: steps.map(convertStep),
  };
}
