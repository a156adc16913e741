import type { Plan } from "../../plan/plan.ts";
import { changedTestsHeading } from "../../present/proof.ts";
import type { StepRecord } from "../../session/events.ts";
import { count } from "../../text/text.ts";
import { indent, type Line, styled } from "./print.ts";

export function diffLines(diff: string): Line[] {
  return diff
    ? diff
        .replace(/\r?\n$/, "")
        .split(/\r?\n/)
        .map(coloured)
    : [];
}

/** A record's changed tests under their heading, in at most `most` lines. */
export function changedTestLines(record: StepRecord, plan: Plan | undefined, most = Number.POSITIVE_INFINITY): Line[] {
  const lines = diffLines(record.testsDiff ?? "");
  const more = lines.length > most ? [`and ${count(lines.length - most, "more line")}; see waymark diff`] : [];
  return [
    styled(record.testsAccepted ? "bold" : "yellow", changedTestsHeading(record, plan)),
    ...indent([...lines.slice(0, most), ...more]),
  ];
}

function coloured(line: string): Line {
  if (/^(diff |--- |\+\+\+ )/.test(line)) return styled("bold", line);
  if (line.startsWith("@@")) return styled("cyan", line);
  if (line.startsWith("+")) return styled("green", line);
  return line.startsWith("-") ? styled("red", line) : line;
}
