import { phaseTitles } from "../plan/phases.ts";
import { isFinished, type Plan, type Step } from "../plan/plan.ts";
import type { StepRecord } from "../session/events.ts";
import { visibleLine } from "../text/display.ts";
import { describeMarks } from "./proof.ts";

/** A plan of up to this many steps is shown whole. */
const LONGEST_WHOLE = 40;
const STEPS_AHEAD = 15;
const LATEST_RECORDS = 20;

/** `summary` says which steps a row stands for, and how far they are. A phase that is all folded has no rows below it. */
export type OutlineRow =
  | { kind: "phase"; title: string; summary: string; finished: boolean }
  | { kind: "step"; step: Step; number: number }
  | { kind: "fold"; summary: string; finished: boolean };

type Numbered = { step: Step; number: number };

export function isLong({ steps }: Plan): boolean {
  return steps.length > LONGEST_WHOLE;
}

/** The plan by phase, with the steps that are not `shown` folded. */
export function outline(plan: Plan, shown: ReadonlySet<Step> = new Set(plan.steps)): OutlineRow[] {
  const titles = phaseTitles(plan);
  const numbered = plan.steps.map((step, index) => ({ step, number: index + 1, title: titles[index] }));
  return runsOf(numbered, ({ title }) => title).flatMap((phase): OutlineRow[] => {
    const rows = runsOf(phase, ({ step }) => shown.has(step)).flatMap((run): OutlineRow[] =>
      shown.has(run[0].step)
        ? run.map(({ step, number }) => ({ kind: "step", step, number }))
        : [{ kind: "fold", ...summarize(run) }],
    );
    const [{ title }] = phase;
    if (title === undefined) return rows;
    const heading: OutlineRow = { kind: "phase", title: visibleLine(title), ...summarize(phase) };
    return rows.some(({ kind }) => kind === "step") ? [heading, ...rows] : [heading];
  });
}

/** For reading a plan: of a long one, the steps that are under way or have failed, and the next ones. */
export function stepsAhead(plan: Plan, most = STEPS_AHEAD): Set<Step> {
  if (!isLong(plan)) return new Set(plan.steps);
  const begun = plan.steps.filter(({ status }) => status === "in_progress" || status === "failed");
  const rest = plan.steps.slice(begun[0] ? plan.steps.indexOf(begun[0]) : 0);
  return new Set([...begun, ...rest.filter(({ status }) => status === "pending").slice(0, most)]);
}

/** For a report: also the latest work, and every step that a person should look at. */
export function stepsToReport(plan: Plan, records: StepRecord[]): Set<Step> {
  const done = records.filter(({ outcome }) => outcome !== "skipped");
  const ids = new Set([...done.slice(-LATEST_RECORDS), ...done.filter(needsALook)].map(({ step }) => step));
  return new Set([...stepsAhead(plan, 3), ...plan.steps.filter(({ id }) => ids.has(id))]);
}

function needsALook({ verified, check, outside, flaky, notCommitted, changedTests }: StepRecord): boolean {
  return Boolean((check && !verified) || outside.length > 0 || flaky || notCommitted || changedTests?.length);
}

/** "steps 5–16: 4 of 12 finished, 4 verified, 3 proved". */
function summarize(run: [Numbered, ...Numbered[]]): { summary: string; finished: boolean } {
  const steps = run.map(({ step }) => step);
  const [{ number }] = run;
  const name = steps.length === 1 ? `step ${number}` : `steps ${number}–${number + steps.length - 1}`;
  const finished = steps.filter(isFinished).length;
  const marks = steps.some(({ status }) => status === "completed") ? `, ${describeMarks(steps)}` : "";
  const progress = finished === 0 ? "to do" : `${finished} of ${steps.length} finished${marks}`;
  return { summary: `${name}: ${progress}`, finished: finished === steps.length };
}

/** Neighbours that have the same key. */
function runsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const runs: [Item, ...Item[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && keyOf(run[0]) === keyOf(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
