import type { Plan } from "../plan/plan.ts";
import { callSubject } from "../session/calls.ts";
import { choicesFor } from "../session/choices.ts";
import type { Answer, Need } from "../session/events.ts";
import { describeNeed } from "../session/requests.ts";
import { clip, count } from "../session/text.ts";
import type { Milestone, TranscriptItem } from "../session/transcript.ts";
import { describeFiles, describeMilestone, isShownOtherwise } from "../session/wording.ts";
import { drawWholePlan } from "./draw-plan.ts";
import { beside, drawDiff, drawWording, hang, head, indent, markdown, oneLine, wrap } from "./lines.ts";
import { accent, bad, bold, dim, good, type Paint, warning } from "./style.ts";

type Item<Kind> = Extract<TranscriptItem, { kind: Kind }>;

export interface ItemContext {
  width: number;
  /** Show all output, where only its start would be. */
  unfolded: boolean;
  /** The plan as it was at the time. */
  plan: Plan | undefined;
}

const FOLDED = { message: 20, diff: 24, output: 4 };
const LONGEST_MESSAGE = 20_000;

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
      return indent(markdown(item.text, context.width - 2));
    case "call":
      return drawCall(item, context);
    case "check":
      return drawCheck(item, context);
    case "request":
      return item.open ? [] : drawAnswered(item, context.width);
    case "milestone":
      return drawMilestone(item.event, context);
  }
}

function drawMessage({ text, attachments }: Item<"user">, context: ItemContext): string[] {
  const draw = (room: number): string[] => [
    ...fold(wrap(clip(text, LONGEST_MESSAGE), room, bold), FOLDED.message, context),
    ...attachments.flatMap((name) => wrap(`attached ${name}`, room, dim)),
  ];
  return hang(`${accent("›")} `, context.width, draw);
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

function drawChanges({ diff, files = [] }: Item<"call">, context: ItemContext): string[] {
  const room = context.width - 4;
  const lines = diff ? drawDiff(diff, room) : describeFiles(files).flatMap((file) => wrap(file, room, dim));
  return quote(fold(lines, FOLDED.diff, context));
}

function drawCheck({ check, status, output }: Item<"check">, context: ItemContext): string[] {
  const title = `${MARKS[status]} ${bold("check")} ${oneLine(check)}`;
  const shown = status === "failed" || context.unfolded;
  return [beside(title, dim(`(${status})`), context.width), ...(shown ? drawOutput(output, context, dim) : [])];
}

function drawOutput(output: string | undefined, context: ItemContext, paint: Paint): string[] {
  if (!output?.trim()) return [];
  return quote(fold(wrap(output.trimEnd(), context.width - 4, paint), FOLDED.output, context));
}

function drawAnswered({ request, answer }: Item<"request">, width: number): string[] {
  const { question, details } = describeNeed(request);
  return hang(`${warning("?")} `, width, (room) => [
    ...wrap(question, room),
    ...(request.kind === "question" ? [] : details.flatMap((detail) => wrap(detail, room, dim))),
    ...hang("→ ", room, (rest) => wrap(answer ? describeAnswer(request, answer) : "Withdrawn", rest, bold)),
  ]);
}

function describeAnswer(need: Need, { approved, always = false, text }: Answer): string {
  if (need.kind === "question") return text ?? "No answer";
  const choice = choicesFor(need).find(({ answer }) => answer.approved === approved && !answer.always === !always);
  return [choice?.label, text].filter(Boolean).join(": ");
}

function drawMilestone(event: Milestone, { width, plan }: ItemContext): string[] {
  if (event.type === "plan" && event.fresh) return drawWholePlan(event.plan, width);
  const wording = describeMilestone(event, plan);
  if (!wording) return [];
  if (event.type === "step_started") return hang(`${accent("▸")} `, width, (room) => wrap(wording.text, room, bold));
  const output = event.type === "record" && event.record.output;
  return [...drawWording(wording, width), ...(output ? ["", ...indent(markdown(output, width - 2))] : [])];
}

function fold(lines: string[], length: number, { unfolded }: ItemContext): string[] {
  return unfolded ? lines : head(lines, length);
}

function quote(lines: string[]): string[] {
  return lines.map((line) => `  ${dim("│")} ${line}`);
}
