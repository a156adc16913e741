import type { RunResult } from "../../agent/api.ts";
import { describeMarks, describeStanding } from "../../present/proof.ts";
import { nameSteps } from "../../present/step-numbers.ts";
import type { Verification } from "../../present/verification.ts";
import { exactText, visibleLine } from "../../text/display.ts";
import { count } from "../../text/text.ts";
import { lastLines, titleOf } from "./event-lines.ts";
import { indent, type Line, paragraphs, styled } from "./print.ts";

const OUTPUT_LINES_SHOWN = 40;

const LEFT_OUT: Partial<Record<Verification["result"], string>> = {
  not_finished: "Not finished",
  skipped: "Skipped",
  no_check: "No check",
  once: "Checked only once, when the step ended",
  not_run: "Not checked again",
};

/** What `waymark verify` prints. A plan that came from a file has no proof to count. */
export function verificationLines(result: RunResult, found: Verification[], fromFile: boolean): Line[] {
  const { plan, outcome, reason } = result;
  const having = (kind: string): Verification[] => found.filter((one) => one.result === kind);
  const ran = found.filter((one) => one.result === "passed" || one.result === "failed");
  const leftOut = Object.entries(LEFT_OUT).flatMap(([kind, words]) => {
    const steps = having(kind).flatMap(({ step }) => step ?? []);
    return steps.length > 0 ? [`${words}: ${nameSteps(plan, steps)}`] : [];
  });
  const marks = plan && !fromFile ? `; ${describeMarks(plan.steps)}` : "";
  const tally = `${having("passed").length} of ${count(ran.length, "check")} passed${marks}`;
  const word = outcome === "completed" ? "Checked" : outcome === "failed" ? "Failed" : "Stopped";
  const style = outcome === "failed" ? "red" : outcome === "completed" && ran.length > 0 ? "green" : "yellow";
  return paragraphs(
    ran.flatMap((one) => resultLines(one, result, ran.find(({ check }) => check === one.check) === one)),
    leftOut,
    [styled(style, `${word}: ${plan ? titleOf(plan) : ""} (${tally})`), ...(reason ? [visibleLine(reason)] : [])],
  );
}

/** Of steps that share a check, only the `first` shows its output. */
function resultLines({ step, result, check = "", output }: Verification, run: RunResult, first: boolean): Line[] {
  const index = run.plan?.steps.findIndex(({ id }) => id === step) ?? -1;
  const name = step ? `${index + 1}. ${visibleLine(run.plan?.steps[index]?.title ?? "")}` : "After every step";
  const record = step ? run.records.find((other) => other.step === step) : undefined;
  const passed = result === "passed";
  return [
    styled(passed ? "green" : "red", `${passed ? "✓" : "✗"} ${name}`),
    ...indent(
      [
        `${passed ? "passes" : "fails"}: ${exactText(check)}`,
        ...(passed && record && !record.verified ? [styled("yellow", describeStanding(record))] : []),
        ...(record?.flaky ? [styled("yellow", "flaky: it has failed, and then passed with nothing changed")] : []),
        ...(first && output?.trim() ? lastLines(output, OUTPUT_LINES_SHOWN) : []),
      ],
      4,
    ),
  ];
}
