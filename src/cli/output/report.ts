import type { RunResult } from "../../agent/api.ts";
import { formatChangesInFull } from "../../plan/diff.ts";
import { whyNotWritable } from "../../plan/limits/limits.ts";
import { isFinished, type Plan, type Step, type StepStatus } from "../../plan/plan.ts";
import { stepsToReport } from "../../present/outline.ts";
import {
  describeChangedTests,
  describeLostMarks,
  describeMarks,
  describeNoProof,
  describeNotRechecked,
  describeProof,
  describeStanding,
  FLAKY,
  TICKED,
} from "../../present/proof.ts";
import { describeStepUsage, describeUsage } from "../../present/usage.ts";
import { describeFiles, describeModel } from "../../present/wording.ts";
import { describeCommit } from "../../session/commits.ts";
import type { Outcome, Revision, StepRecord, Usage } from "../../session/events.ts";
import { testsToAccept } from "../../session/marks.ts";
import type { StepUsage } from "../../session/usage.ts";
import { exactText, quotedText, visibleLine } from "../../text/display.ts";
import { count } from "../../text/text.ts";
import { changedTestLines } from "./diff-lines.ts";
import { titleOf } from "./event-lines.ts";
import { indent, type Line, paragraphs, type Style, styled } from "./print.ts";
import { outlineLines } from "./print-plan.ts";

const FILES_SHOWN = 50;
const TEST_LINES_SHOWN = 60;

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
 * The report of Agent mode: changed tests, each step with its proof and its changes, what was not checked, and
 * amendments that `--yes` accepted.
 */
export function reportLines(result: RunResult, revisions: Revision[]): Line[] {
  const { records, output, usage } = result;
  const plan = result.plan?.status === "ready" ? undefined : result.plan;
  const byStep = new Map(records.map((record) => [record.step, record]));
  const used = new Map(result.stepUsage?.map((entry) => [entry.step, entry]));
  const last = records.at(-1);
  const loose = last && !last.step ? last : undefined;
  return paragraphs(
    outcomeLines(result, plan),
    ...testsToAccept(records).map((record) => changedTestLines(record, result.plan, TEST_LINES_SHOWN)),
    plan
      ? outlineLines(plan, stepsToReport(plan, records), (step, number) =>
          stepLines(step, number, byStep.get(step.id), used.get(step.id)),
        )
      : [],
    loose ? [quotedText(loose.summary), ...indent([...taskVerdictLines(loose), ...effectLines(loose)])] : [],
    [...describeNoProof(result), ...describeNotRechecked(result)],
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

/** Where a plan stands, for a command that prints no report: its tally, the marks that are lost, and what was not checked. */
export function standingLines({ plan, records }: Pick<RunResult, "plan" | "records">): Line[] {
  if (!plan?.steps.some(({ status }) => status === "completed")) return [];
  const work = { plan, records };
  return [
    `${tally(plan.steps)}.`,
    ...describeLostMarks(work).map((line) => styled("yellow", line)),
    ...describeNotRechecked(work),
  ];
}

export function usageLine(usage: Usage): Line {
  return styled("dim", `Tokens: ${describeUsage(usage)}`);
}

function tally(steps: Step[]): string {
  return `${steps.filter(isFinished).length} of ${count(steps.length, "step")} finished, ${describeMarks(steps)}`;
}

function stepLines(step: Step, number: number, record: StepRecord | undefined, used: StepUsage | undefined): Line[] {
  const summary = step.status === "skipped" ? undefined : (record?.summary ?? step.done);
  const details = [
    ...verdictLines(step, number, record),
    ...(summary ? [quotedText(summary)] : []),
    ...(record ? effectLines(record, step) : []),
    ...(used ? [styled("dim", `used ${describeStepUsage(used)}`)] : []),
  ];
  const label = `${number}. ${BOXES[step.status]} `;
  return [
    styled(
      step.status === "pending" ? "dim" : "bold",
      label + visibleLine(step.title) + (step.optional ? " (optional)" : ""),
    ),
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
      return record ? proofLines(record) : [styled("yellow", `not verified: ${TICKED}`)];
  }
}

/** A task with no plan has a check only through `--check`. */
function taskVerdictLines(record: StepRecord): Line[] {
  return record.outcome === "completed" && (record.check || record.unverified) ? proofLines(record) : [];
}

/** Where there is no proof, the reason is given further down, once for all the steps that share it. */
function proofLines(record: StepRecord): Line[] {
  const { verified, check, proved, flaky } = record;
  const proof = verified && proved !== undefined && describeProof(record);
  return [
    verified
      ? styled("green", `verified by: ${exactText(check?.check ?? "")}`)
      : styled("yellow", describeStanding(record)),
    ...(proof ? [proved ? styled("green", proof) : proof] : []),
    ...(flaky ? [styled("yellow", `flaky: ${FLAKY}`)] : []),
  ];
}

function effectLines(record: StepRecord, step?: Step): Line[] {
  const { files, outside, testsAccepted } = record;
  const tests = describeChangedTests(record);
  // A step's `files` may be folders or globs, as limits are.
  const listed = [{ only: step?.files }];
  const lines = files.flatMap((file): Line[] => {
    const described = describeFiles([file]);
    return whyNotWritable(file.path, listed) ? [styled("yellow", `${described} (not listed in the step)`)] : described;
  });
  return [
    ...(tests ? [testsAccepted ? tests : styled("yellow", tests)] : []),
    ...lines.slice(0, FILES_SHOWN),
    ...(lines.length > FILES_SHOWN ? [`and ${count(lines.length - FILES_SHOWN, "more file")}; see waymark diff`] : []),
    ...describeModel(record),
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
