import type { SessionUpdate, ToolCallContent } from "@agentclientprotocol/sdk";
import { describeLimits } from "../plan/limits/limits.ts";
import type { Plan, Step } from "../plan/plan.ts";
import { testsFirst } from "../present/diffs.ts";
import { outline, stepsAhead } from "../present/outline.ts";
import { changedTestsHeading } from "../present/proof.ts";
import type { Wording } from "../present/tone.ts";
import { describeFields } from "../present/wording.ts";
import type { StepRecord } from "../session/events.ts";
import type { SessionView } from "../session/view.ts";
import { markdownMayHide, visibleLine, visibleText } from "../text/display.ts";

// Editors draw text as Markdown, so whatever must be read exactly, such as a command, goes in a code block.

export function chunk(from: "user_message" | "agent_message" | "agent_thought", text: string): SessionUpdate {
  return { sessionUpdate: `${from}_chunk`, content: { type: "text", text: visibleText(text) } };
}

/** Editors join chunks with no separator, so Waymark's own messages are set off by blank lines. */
export function paragraph(markdown: string): SessionUpdate {
  return chunk("agent_message", `\n\n${markdown}\n\n`);
}

export function textContent(markdown: string): ToolCallContent {
  return { type: "content", content: { type: "text", text: visibleText(markdown) } };
}

export function codeBlock(text: string, language = ""): string {
  const runs: string[] = text.match(/`{3,}/g) ?? [];
  const fence = "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), 3));
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** One line, in which no character is read as Markdown. */
export function inlineText(text: string): string {
  return visibleLine(text).replace(/[\\`*_~<[&$]/g, "\\$&");
}

/** Markdown, unless an editor might hide some of it, or let a fence in it run on over what follows. */
function wholeProse(text: string): string {
  return markdownMayHide(text) || /```|~~~/.test(text) ? codeBlock(text) : text;
}

export function wordingMarkdown({ text, details }: Wording): string {
  return details.length > 0 ? `${wholeProse(text)}\n\n${codeBlock(details.join("\n"))}` : wholeProse(text);
}

export function changedTestsMarkdown(record: StepRecord, plan: Plan | undefined): string {
  return `**${inlineText(changedTestsHeading(record, plan))}**\n\n${codeBlock(record.testsDiff ?? "", "diff")}`;
}

/** The diff of a step, by id or number, or of all the work. Changed tests come first. */
export function diffMarkdown(diff: string, { plan, records }: SessionView, step: string | undefined): string {
  const { tests, rest } = testsFirst(diff, { plan, records }, step);
  const blocks = [...tests.map((record) => changedTestsMarkdown(record, plan)), rest && codeBlock(rest, "diff")];
  return blocks.filter(Boolean).join("\n\n") || "No files have changed.";
}

/** The plan, with the steps that are not `shown` folded. */
export function planMarkdown(plan: Plan, shown: Set<Step> = stepsAhead(plan)): string {
  const limits = describeLimits(plan.limits);
  const blocks = [
    `### ${inlineText(plan.title) || "Plan"}`,
    wholeProse(plan.notes),
    limits.length > 0 && codeBlock(limits.join("\n")),
    ...outline(plan, shown).map((row) => {
      if (row.kind === "step") return stepMarkdown(row.step, row.number);
      return row.kind === "phase" ? `#### ${inlineText(row.title)} (${row.summary})` : `… ${row.summary}`;
    }),
  ];
  return blocks.filter(Boolean).join("\n\n");
}

function stepMarkdown(step: Step, number: number): string {
  const { title, details = "" } = step;
  const fields = describeFields(step);
  const blocks = [
    `**${inlineText(title)}**`,
    wholeProse(details),
    fields.length > 0 && codeBlock(fields.join("\n")),
  ].filter(Boolean);
  const marker = `${number}. `;
  return marker + blocks.join("\n\n").replace(/\n(?=.)/g, `\n${" ".repeat(marker.length)}`);
}
