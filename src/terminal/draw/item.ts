import type { Plan } from "../../plan/plan.ts";
import { choicesFor } from "../../present/choices.ts";
import { changedTestsHeading, describeChanges } from "../../present/proof.ts";
import { gistOfThoughts } from "../../present/thoughts.ts";
import type { Milestone, TranscriptItem } from "../../present/transcript.ts";
import { describeFiles, describeMilestone, isShownOtherwise, REPLY_STOPPED } from "../../present/wording.ts";
import { callSubject } from "../../session/call-subject.ts";
import type { Answer, RequestBody, StepRecord } from "../../session/events.ts";
import { describeRequest } from "../../session/requests.ts";
import { exactText } from "../../text/display.ts";
import { clip, count, plainText } from "../../text/text.ts";
import { beside, drawWording, hang, indent, markdown, oneLine, wrap } from "./lines.ts";
import { diffRows, drawRows, type Fold, type Row, textRows } from "./output.ts";
import { drawWholePlan } from "./plan.ts";
import { accent, bad, bold, dim, good, type Paint, warning } from "./style.ts";

type Item<Kind> = Extract<TranscriptItem, { kind: Kind }>;

export interface ItemContext {
  width: number;
  /** Show all of the output, not its folded form. */
  unfolded: boolean;
  /** The plan as it was at the time. */
  plan: Plan | undefined;
}

const FOLDS = {
  diff: { head: 24, tail: 0, hint: "ctrl+o" },
  // A command's verdict is usually at its end.
  output: { head: 2, tail: 4, hint: "ctrl+o" },
} satisfies Record<string, Fold>;
const LONGEST_MESSAGE = { folded: 1500, unfolded: 50_000 };

const MARKS: Record<Item<"call" | "check">["status"], string> = {
  queued: dim("○"),
  running: accent("○"),
  ok: good("●"),
  passed: good("●"),
  failed: bad("✗"),
  interrupted: warning("!"),
};

export function drawItem(item: TranscriptItem, context: ItemContext): string[] {
  switch (item.kind) {
    case "user":
      return drawMessage(item, context);
    case "reply":
      return indent([...markdown(item.text, context.width - 2), ...(item.stopped ? [dim(REPLY_STOPPED)] : [])]);
    case "thought":
      return drawThoughts(item, context);
    case "call":
      return drawCall(item, context);
    case "check":
      return drawCheck(item, context);
    case "request":
      return item.open ? [] : drawAnswered(item, context.width);
    case "milestone":
      if (!item.changes) return drawMilestone(item.event, context);
      return describeChanges(item.changes, context.plan).flatMap((wording) => drawWording(wording, context.width));
  }
}

function drawMessage({ text, attachments }: Item<"user">, context: ItemContext): string[] {
  const draw = (room: number): string[] => [
    ...wrap(clip(text, context.unfolded ? LONGEST_MESSAGE.unfolded : LONGEST_MESSAGE.folded), room, bold),
    ...attachments.flatMap((name) => wrap(`attached ${name}`, room, dim)),
  ];
  return hang(`${accent("›")} `, context.width, draw);
}

function drawThoughts({ text }: Item<"thought">, context: ItemContext): string[] {
  if (context.unfolded) return [dim("∴ Thoughts"), ...quote(textRows(text, dim), FOLDS.output, context)];
  return [beside(dim(`∴ Thoughts: ${gistOfThoughts(text)}`), dim("(ctrl+o)"), context.width)];
}

function drawCall(item: Item<"call">, context: ItemContext): string[] {
  const { call, status, progress } = item;
  if (isShownOtherwise(call) && status !== "failed") return [];
  const title = `${MARKS[status]} ${bold(oneLine(call.tool))} ${oneLine(callSubject(call))}`;
  const lines = item.output?.trim() ? item.output.trimEnd().split("\n").length : 0;
  const shown = status === "failed" || call.tool === "run_command" || context.unfolded;
  const folded = !shown && !item.diff && lines > 1 ? dim(`(${count(lines, "line")})`) : "";
  return [
    ...(progress && context.unfolded ? indent(wrap(progress, context.width - 2, dim)) : []),
    beside(title, folded, context.width),
    ...(shown ? drawOutput(item.output, context, status === "failed" ? bad : dim) : []),
    ...drawChanges(item, context),
  ];
}

function drawChanges({ call, diff, files = [] }: Item<"call">, context: ItemContext): string[] {
  const rows = diff ? diffRows(diff, call.args.path) : textRows(describeFiles(files).join("\n"), dim);
  return quote(rows, FOLDS.diff, context);
}

function drawCheck({ check, status, output }: Item<"check">, context: ItemContext): string[] {
  const title = `${MARKS[status]} ${bold("check")} ${oneLine(exactText(check))}`;
  const shown = status === "failed" || context.unfolded;
  return [beside(title, dim(`(${status})`), context.width), ...(shown ? drawOutput(output, context, dim) : [])];
}

function drawOutput(output: string | undefined, context: ItemContext, paint: Paint): string[] {
  return quote(textRows(plainText(output ?? ""), paint), FOLDS.output, context);
}

function drawAnswered({ request, answer }: Item<"request">, width: number): string[] {
  const { question, details } = describeRequest(request);
  return hang(`${warning("?")} `, width, (room) => [
    ...wrap(question, room),
    ...(request.kind === "question" ? [] : details.flatMap((detail) => wrap(detail, room, dim))),
    ...hang("→ ", room, (rest) => wrap(answer ? describeAnswer(request, answer) : "Withdrawn", rest, bold)),
  ]);
}

function describeAnswer(request: RequestBody, { approved, always = false, text }: Answer): string {
  if (request.kind === "question") return text ?? "No answer";
  const choice = choicesFor(request).find(({ answer }) => answer.approved === approved && !answer.always === !always);
  return [choice?.label, text].filter(Boolean).join(": ");
}

function drawMilestone(event: Milestone, context: ItemContext): string[] {
  const { width, plan } = context;
  if (event.type === "plan" && event.fresh) return drawWholePlan(event.plan, width);
  const wording = describeMilestone(event, plan);
  if (!wording) return [];
  if (event.type === "step_started") return hang(`${accent("▸")} `, width, (room) => wrap(wording.text, room, bold));
  if (event.type === "try_failed") return [...drawWording(wording, width), ...drawOutput(event.output, context, dim)];
  if (event.type !== "record") return drawWording(wording, width);
  const { output } = event.record;
  return [
    ...drawWording({ ...wording, details: [] }, width),
    ...drawChangedTests(event.record, context),
    ...indent(wording.details.flatMap((detail) => wrap(detail, width - 2, dim))),
    ...(output ? ["", ...indent(markdown(output, width - 2))] : []),
  ];
}

function drawChangedTests(record: StepRecord, context: ItemContext): string[] {
  if (!record.testsDiff) return [];
  const heading = wrap(changedTestsHeading(record, context.plan), context.width - 2, warning);
  return [...indent(heading), ...quote(diffRows(record.testsDiff), FOLDS.diff, context)];
}

function quote(rows: Row[], fold: Fold, { width, unfolded }: ItemContext): string[] {
  return drawRows(rows, width - 4, unfolded ? undefined : fold).map((line) => `  ${dim("│")} ${line}`);
}
