import { describeLimits } from "../../plan/limits/limits.ts";
import { phaseTitles } from "../../plan/phases.ts";
import { isFinished, type Plan, type Step, type StepStatus } from "../../plan/plan.ts";
import { stepNumber } from "../../plan/steps.ts";
import { outline, stepsAhead } from "../../present/outline.ts";
import { describeStanding, standingOf } from "../../present/proof.ts";
import { describeFields, describeProgress, STEP_MARKS } from "../../present/wording.ts";
import type { StepRecord } from "../../session/events.ts";
import type { LookAhead } from "../../session/view.ts";
import { markdownMayHide, quotedText, visibleLine } from "../../text/display.ts";
import { beside, cut, hang, markdown, oneLine, windowAround, wrap } from "./lines.ts";
import { accent, bad, bare, bold, dim, good, type Paint, warning } from "./style.ts";

export interface PanelOptions {
  width: number;
  /** The most lines that it may take. */
  rows: number;
  lookAhead?: LookAhead[];
  records?: StepRecord[];
  /** The id of the step that the keys act on. */
  selected?: string;
}

const MOST_STEPS = 10;
const MOST_FIELD_LINES = 6;

const STATUS_PAINT: Record<StepStatus, Paint> = {
  pending: dim,
  in_progress: accent,
  completed: good,
  failed: bad,
  skipped: dim,
};

/** What the user agrees to by starting the plan. Of a long one, only the `shown` steps are unfolded. */
export function drawWholePlan(plan: Plan, width: number, shown: Set<Step> = stepsAhead(plan)): string[] {
  const room = width - 2;
  const folded = shown.size < plan.steps.length;
  const notes = markdownMayHide(plan.notes) ? wrap(plan.notes, room) : markdown(plan.notes, room);
  const blocks = [
    wrap(visibleLine(plan.title) || "Plan", room, bold),
    folded ? firstLines(notes) : notes,
    describeLimits(plan.limits).flatMap((limit) => wrap(limit, room, warning)),
    outline(plan, shown).flatMap((row) => {
      if (row.kind === "phase") return wrap(`${row.title} (${row.summary})`, room, accent);
      if (row.kind === "fold") return wrap(`… ${row.summary}`, room, dim);
      return hang(`${numberOf(plan, row.number - 1)} `, room, (rest) => [
        ...wrap(visibleLine(row.step.title), rest),
        ...drawFields(plan, row.step, rest),
      ]);
    }),
    folded ? wrap("Some steps are folded. /plan all shows them, and /plan PHASE those of one phase.", room, dim) : [],
  ];
  return blocks
    .filter((block) => block.length > 0)
    .flatMap((block, index) => (index === 0 ? block : ["", ...block]))
    .map((line) => `${accent("┃")} ${line}`);
}

/** The plan as it stands, a line for each step. A long one shows the steps around the one that matters now. */
export function drawPanel(plan: Plan, options: PanelOptions): string[] {
  const { width, rows, selected } = options;
  const limits = isOver(plan) ? [] : describeLimits(plan.limits).map((limit) => `  ${dim(oneLine(limit))}`);
  const top = [drawHeader(plan, width), ...limits];
  const working = selected ?? plan.steps.find(({ status }) => status === "in_progress")?.id;
  const focus = plan.steps.findIndex((step) => (working ? step.id === working : !isFinished(step)));
  for (let size = isOver(plan) && !selected ? 0 : MOST_STEPS; size > 0; size--) {
    const lines = [...top, ...drawSteps(plan, windowAround(focus, size, plan.steps.length), options)];
    if (lines.length <= rows) return lines;
  }
  const step = plan.steps[focus];
  return selected && step ? [...top, ...drawStep(plan, step, focus, options)].slice(0, rows) : top.slice(0, 1);
}

export function drawLookAhead({ progress, next_moves }: LookAhead, width: number): string[] {
  const next = next_moves.length > 0 ? [dim(`next: ${next_moves.map(oneLine).join(" → ")}`)] : [];
  return [oneLine(progress), ...next].map((line) => cut(line, width));
}

function isOver(plan: Plan): boolean {
  return plan.status === "completed";
}

function drawHeader(plan: Plan, width: number): string {
  const running = plan.status === "in_progress" ? plan.steps.filter((step) => step.status === "in_progress").length : 0;
  const remarks = [describeProgress(plan), ...(running > 1 ? [`${running} in parallel`] : [])];
  return beside(bold(oneLine(plan.title || "Plan")), dim(`· ${remarks.join(" · ")}`), width);
}

function drawSteps(plan: Plan, [start, end]: [number, number], options: PanelOptions): string[] {
  const more = (arrow: string, steps: Step[]): string[] => {
    const running = steps.filter((step) => step.status === "in_progress").length;
    return steps.length > 0 ? [dim(`  ${arrow} ${steps.length} more${running ? `, ${running} in progress` : ""}`)] : [];
  };
  const titles = phaseTitles(plan);
  const heading = (index: number): string[] => {
    const title = titles[index];
    return title && (index === start || title !== titles[index - 1])
      ? [accent(cut(`  ${oneLine(title)}`, options.width))]
      : [];
  };
  return [
    ...more("↑", plan.steps.slice(0, start)),
    ...plan.steps
      .slice(start, end)
      .flatMap((step, offset) => [...heading(start + offset), ...drawStep(plan, step, start + offset, options)]),
    ...more("↓", plan.steps.slice(end)),
  ];
}

function drawStep(plan: Plan, step: Step, index: number, options: PanelOptions): string[] {
  const { width, selected, lookAhead, records } = options;
  const chosen = step.id === selected;
  const mark = STATUS_PAINT[step.status](STEP_MARKS[step.status]);
  const prefix = `${chosen ? accent("❯") : " "} ${mark} ${numberOf(plan, index)} `;
  const paint = chosen || step.status === "in_progress" ? bold : isFinished(step) ? dim : bare;
  const ahead = lookAhead?.find((candidate) => candidate.step === step.id);
  const remark = [remarkOn(plan, step), step.once && "check once", step.optional && "optional"]
    .filter(Boolean)
    .join(", ");
  return hang(prefix, width, (room) => [
    beside(paint(oneLine(step.title)), remark && dim(`(${remark})`), room),
    ...(chosen ? firstLines([...drawStanding(step, records, room), ...drawFields(plan, step, room)]) : []),
    ...(ahead ? drawLookAhead(ahead, room) : []),
  ]);
}

function drawStanding({ id, status }: Step, records: StepRecord[] | undefined, width: number): string[] {
  const record = status === "completed" && records?.find(({ step }) => step === id);
  return record ? wrap(describeStanding(record) + (record.flaky ? "; flaky" : ""), width, dim) : [];
}

function firstLines(lines: string[]): string[] {
  if (lines.length <= MOST_FIELD_LINES) return lines;
  return [...lines.slice(0, MOST_FIELD_LINES - 1), dim(`… ${lines.length - MOST_FIELD_LINES + 1} more lines`)];
}

function remarkOn(plan: Plan, step: Step): string {
  switch (step.status) {
    case "completed":
      return standingOf(step);
    case "failed":
    case "skipped":
      return step.status;
    case "pending":
    case "in_progress":
      return cut(describeAfter(plan, step), 24);
  }
}

function describeAfter(plan: Plan, { after }: Step): string {
  if (!after) return "";
  return after.length === 0 ? "independent" : oneLine(`after ${after.map((id) => stepNumber(plan, id)).join(", ")}`);
}

function drawFields(plan: Plan, step: Step, width: number): string[] {
  const fields = [
    step.details && quotedText(step.details),
    ...describeFields(step),
    describeAfter(plan, step),
    step.done && `done: ${step.done}`,
  ];
  return fields.flatMap((field) => (field ? wrap(field, width, dim) : []));
}

function numberOf(plan: Plan, index: number): string {
  return `${`${index + 1}`.padStart(`${plan.steps.length}`.length)}.`;
}
