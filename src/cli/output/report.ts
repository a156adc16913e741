import type { RunResult } from "../../agent/api.ts";
import { formatChangesInFull } from "../../plan/diff.ts";
import { whyNotWritable } from "../../plan/limits/limits.ts";
import { isFinished, type Plan, type Step, type StepStatus } from "../../plan/plan.ts";
import { describeFiles } from "../../present/wording.ts";
import { describeCommit } from "../../session/commits.ts";
import type { Outcome, Revision, StepRecord, Usage } from "../../session/events.ts";
import { exactText, quotedText, visibleLine } from "../../text/display.ts";
import { count, figure } from "../../text/text.ts";
import { titleOf } from "./event-lines.ts";
import { indent, type Line, paragraphs, type Style, styled } from "./print.ts";

const FILES_SHOWN = 50;

const OUTCOMES: Record<Outcome, [word: string, style: Style]> = {
  completed: ["Completed", "green"],
  planned: ["Planned", "green"],
  failed: ["Failed", "red"],
  waiting: ["Waiting for you", "yellow"],
  paused: ["Paused", "yellow"],
  interrupted: ["Interrupted", "yellow"],
};

const BOXES: Record<StepStatus, string> = {
  pending: "[ ]",
  in_progress: "[>]",
  completed: "[x]",
  failed: "[!]",
  skipped: "[-]",
};

/**
 * The report of Agent mode: each step, the check that verified it, what it changed, and amendments that `--yes`
 * accepted.
 */
export function reportLines(result: RunResult, revisions: Revision[]): Line[] {
  const { records, output, usage } = result;
  const plan = result.plan?.status === "ready" ? undefined : result.plan;
  const byStep = new Map(records.map((record) => [record.step, record]));
  const last = records.at(-1);
  const loose = last && !last.step ? last : undefined;
  return paragraphs(
    outcomeLines(result, plan),
    plan?.steps.flatMap((step, index) => stepLines(step, index + 1, byStep.get(step.id))) ?? [],
    loose ? [quotedText(loose.summary), ...indent(effectLines(loose))] : [],
    amendmentLines(revisions),
    [usageLine(usage)],
    output && output !== loose?.summary ? [quotedText(output)] : [],
  );
}

export function outcomeLines({ outcome, reason: given }: RunResult, plan?: Plan): Line[] {
  const [word, style] = OUTCOMES[outcome];
  // What a run waits for is printed whole, further down.
  const reason = outcome === "waiting" ? undefined : given;
  return [
    styled(style, plan ? `${word}: ${titleOf(plan)} (${tally(plan.steps)})` : `${word}.`),
    ...(reason ? [visibleLine(reason)] : []),
  ];
}

export function usageLine({ input, output, cached }: Usage): Line {
  return styled(
    "dim",
    `Tokens: ${figure(input)} in${cached ? ` (${figure(cached)} cached)` : ""}, ${figure(output)} out`,
  );
}

function tally(steps: Step[]): string {
  const verified = steps.filter((step) => step.verified).length;
  return `${steps.filter(isFinished).length} of ${count(steps.length, "step")} finished, ${verified} verified`;
}

function stepLines(step: Step, number: number, record: StepRecord | undefined): Line[] {
  const summary = step.status === "skipped" ? undefined : (record?.summary ?? step.done);
  const details = [
    ...verdictLines(step, number, record),
    ...(summary ? [quotedText(summary)] : []),
    ...(record ? effectLines(record, step) : []),
  ];
  const label = `${number}. ${BOXES[step.status]} `;
  return [
    styled(step.status === "pending" ? "dim" : "bold", label + visibleLine(step.title)),
    ...indent(details, label.length),
  ];
}

function verdictLines(step: Step, number: number, record: StepRecord | undefined): Line[] {
  switch (step.status) {
    case "pending":
      return [];
    case "in_progress":
      return [styled("yellow", `in progress; waymark diff ${number} shows what it has changed so far`)];
    case "skipped":
      return [styled("dim", "skipped")];
    case "failed":
      return [
        styled(
          "red",
          record?.check?.passed === false ? `failed its check: ${exactText(record.check.check)}` : "failed",
        ),
      ];
    case "completed":
      if (step.verified)
        return [styled("green", `verified by: ${exactText(record?.check?.check ?? step.check ?? "")}`)];
      return [styled("yellow", `not verified: ${visibleLine(record?.unverified ?? "it was ticked in the plan file")}`)];
  }
}

function effectLines(record: StepRecord, step?: Step): Line[] {
  const { files, outside } = record;
  // A step's `files` may be folders or globs, as limits are.
  const listed = [{ only: step?.files }];
  const lines = files.flatMap((file): Line[] => {
    const described = describeFiles([file]);
    return whyNotWritable(file.path, listed) ? [styled("yellow", `${described} (not listed in the step)`)] : described;
  });
  return [
    ...lines.slice(0, FILES_SHOWN),
    ...(lines.length > FILES_SHOWN ? [`and ${count(lines.length - FILES_SHOWN, "more file")}; see waymark diff`] : []),
    ...describeCommit(record),
    ...outside.map((command) => styled("yellow", `ran outside the sandbox: ${exactText(command)}`)),
  ];
}

function amendmentLines(revisions: Revision[]): Line[] {
  return revisions
    .filter(({ unattended }) => unattended)
    .flatMap(({ reason, changes }) => [
      styled("yellow", `Amendment accepted by --yes: ${visibleLine(reason ?? "")}`),
      ...indent(formatChangesInFull(changes)),
    ]);
}
