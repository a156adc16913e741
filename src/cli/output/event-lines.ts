import { formatChanges, formatChangesInFull } from "../../plan/diff.ts";
import { phasesOf } from "../../plan/phases.ts";
import { isFinished, type Plan } from "../../plan/plan.ts";
import { stepNumber } from "../../plan/steps.ts";
import { describeChangedTests, describeStanding, VERIFYING } from "../../present/proof.ts";
import type { Wording } from "../../present/tone.ts";
import { describeFiles, describeModel, describeRule, SENT_BACK } from "../../present/wording.ts";
import { callSubject } from "../../session/call-subject.ts";
import type { AgentEventOf, Call, ChangedFile, RequestBody, SessionEvent, StepRecord } from "../../session/events.ts";
import { describeRequest } from "../../session/requests.ts";
import type { SessionView } from "../../session/view.ts";
import { exactText, quotedText, visibleLine } from "../../text/display.ts";
import { count, headline, plainText } from "../../text/text.ts";
import { indent, type Line, styled, warning } from "./print.ts";

const FILES_SHOWN = 10;
const CHECK_LINES_SHOWN = 12;
const TONES = { good: "green", warning: "yellow", bad: "red" } as const;

/**
 * An event as lines of progress. `view` already holds the event, and `call` is the call that it is about. Changes of
 * records have none here: they are told several at a time.
 */
export function eventLines(event: SessionEvent, view: SessionView, call?: Call): Line[] {
  switch (event.type) {
    case "model":
      return [styled("dim", `Model: ${event.model}`)];
    case "effort":
      return [styled("dim", `Effort: ${event.effort}`)];
    case "message":
      return event.attachments.map((name) => styled("dim", `Attached ${name}`));
    case "step_started":
      return ["", ...phaseHeading(view.plan, event.step), styled("bold", stepHeading(view.plan, event.step))];
    case "move":
      return indent(moveLines(event));
    case "call_started":
      return call ? indent([styled("cyan", `> ${describeCall(call)}`)], 4) : [];
    case "call_ended":
      if (event.ok) return indent(fileLines(event.files), 6);
      return indent(
        [
          styled("yellow", `! ${call ? `${visibleLine(call.tool)}: ` : ""}${firstSentence(event.output)}`),
          ...fileLines(event.files),
        ],
        4,
      );
    case "check_started":
      return indent([`Checking: ${exactText(event.check)}`]);
    case "check_ended":
      return event.passed ? [] : indent([styled("red", "The check failed:"), ...indent(lastLines(event.output))]);
    case "record":
      return event.record.step ? indent(recordLines(event.record, view.plan)) : [];
    case "run_started":
      return event.verifying ? [styled("dim", VERIFYING)] : [];
    case "try_failed":
      return indent([
        styled("red", `${SENT_BACK} ${visibleLine(event.reason)}`),
        ...indent(event.output ? lastLines(event.output) : []),
      ]);
    case "plan":
      return planLines(event);
    case "step_reset":
      return [
        styled("yellow", `Step ${stepNumber(view.plan, event.step)} is pending again: ${visibleLine(event.why)}`),
      ];
    case "rule":
      return [styled("yellow", `New rule ${event.rule.id}: ${visibleLine(describeRule(event.rule))}`)];
    case "notice":
      return [event.level === "warning" ? warning(event.text) : event.text];
    case "record_changed":
    case "extra_check":
    case "usage_unreported":
    case "title":
    case "mode":
    case "run_ended":
    case "plan_started":
    case "plan_deleted":
    case "undone":
    case "redone":
    case "request":
    case "answer":
      return [];
  }
}

export function wordingLines({ tone, text, details }: Wording): Line[] {
  return [tone === "plain" ? text : styled(TONES[tone], text), ...indent(details)];
}

/** A request, with all that the user needs in order to decide. */
export function requestLines(request: RequestBody): Line[] {
  const { question, details } = describeRequest(request);
  return [styled("bold", request.kind === "question" ? quotedText(question) : question), ...indent(details)];
}

/** A plan that is only a list has no title. */
export function titleOf({ title }: Plan): string {
  return visibleLine(title) || "an untitled plan";
}

export function describeCall(call: Call): string {
  return visibleLine(`${call.tool} ${callSubject(call)}`);
}

/** Above the first step of a phase that is worked on. One that came ticked has no `verified`. */
function phaseHeading(plan: Plan | undefined, id: string): Line[] {
  const begun =
    plan &&
    phasesOf(plan).find(
      ({ steps }) =>
        steps.find((step) => !isFinished(step))?.id === id && !steps.some((step) => step.verified !== undefined),
    );
  return begun ? [styled("cyan", visibleLine(begun.title))] : [];
}

function stepHeading(plan: Plan | undefined, id: string): string {
  const title = plan?.steps.find((step) => step.id === id)?.title ?? "";
  return visibleLine(`Step ${stepNumber(plan, id)} of ${plan?.steps.length}: ${title}`);
}

function moveLines({ text, calls, step, progress, next_moves = [], stopped }: AgentEventOf<"move">): Line[] {
  // Outside a step, text alone is the run's reply, and goes to stdout.
  const aside = calls.length > 0 || step ? text.trim() : "";
  return [
    ...(aside ? [styled("dim", quotedText(aside))] : []),
    ...(stopped ? [styled("yellow", "The reply was stopped before its end.")] : []),
    ...(progress ? [quotedText(progress)] : []),
    ...(next_moves.length > 0 ? [styled("dim", quotedText(`next: ${next_moves.join(" → ")}`))] : []),
  ];
}

function fileLines(files: ChangedFile[]): Line[] {
  const more = files.length > FILES_SHOWN ? [`and ${count(files.length - FILES_SHOWN, "more file")}`] : [];
  return [...describeFiles(files.slice(0, FILES_SHOWN)), ...more].map((line) => styled("dim", line));
}

/** The rest of the output is advice for the model, and is not shown. */
function firstSentence(output: string): string {
  return headline(output, 300).replace(/(?<=\.) \p{Lu}.*/u, "");
}

export function lastLines(output: string, most = CHECK_LINES_SHOWN): Line[] {
  const lines = plainText(output).trim().split("\n").slice(-most);
  return lines.map((line) => styled("dim", quotedText(line.length > 300 ? headline(line, 300) : line)));
}

function recordLines(record: StepRecord, plan: Plan | undefined): Line[] {
  const tests = describeChangedTests(record);
  const changed = tests ? [styled(record.testsAccepted ? "dim" : "yellow", tests)] : [];
  return [recordLine(record, plan), ...indent([...describeModel(record), ...changed])];
}

function recordLine(record: StepRecord, plan: Plan | undefined): Line {
  const { step = "", outcome, verified } = record;
  const name = `Step ${stepNumber(plan, step)}`;
  if (outcome === "failed") return styled("red", `✗ ${name} failed`);
  if (outcome === "skipped") return styled("dim", `- ${name} is skipped`);
  return styled(
    verified ? "green" : "yellow",
    `✓ ${name} is ${verified ? "" : "done, but "}${describeStanding(record)}`,
  );
}

function planLines({ plan, fresh, by, reason, changes, unattended, restored }: AgentEventOf<"plan">): Line[] {
  if (restored)
    return [`Restored revision ${restored} as revision ${plan.revision}.`, ...indent(formatChanges(changes))];
  if (fresh) return [styled("bold", `Plan: ${titleOf(plan)} (${count(plan.steps.length, "step")})`)];
  const what = by === "user" ? "The plan was edited" : reason ? "Amendment" : "The plan was revised";
  const heading = `${what} (revision ${plan.revision}${unattended ? ", accepted by --yes" : ""})`;
  // What the model adds to an author's text would be hard to find in the plan.
  const lines = plan.source && by === "model" ? formatChangesInFull(changes) : formatChanges(changes);
  return [styled("yellow", `${heading}:${reason ? ` ${visibleLine(reason)}` : ""}`), ...indent(lines)];
}
