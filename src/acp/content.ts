import type { SessionUpdate, ToolCallContent } from "@agentclientprotocol/sdk";
import { describeLimits } from "../plan/limits/limits.ts";
import type { Plan, Step } from "../plan/plan.ts";
import type { Wording } from "../present/wording.ts";
import { plainText } from "../text/text.ts";

// Editors draw text as Markdown, so whatever must be read exactly, such as a command, goes in a code block.

export function chunk(from: "user_message" | "agent_message" | "agent_thought", text: string): SessionUpdate {
  return { sessionUpdate: `${from}_chunk`, content: { type: "text", text: plainText(text) } };
}

/** Editors join chunks with no separator, so Waymark's own messages are set off by blank lines. */
export function paragraph(markdown: string): SessionUpdate {
  return chunk("agent_message", `\n\n${markdown}\n\n`);
}

export function textContent(markdown: string): ToolCallContent {
  return { type: "content", content: { type: "text", text: plainText(markdown) } };
}

export function codeBlock(text: string, language = ""): string {
  const runs: string[] = text.match(/`{3,}/g) ?? [];
  const fence = "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), 3));
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

export function wordingMarkdown({ text, details }: Wording): string {
  return details.length > 0 ? `${text}\n\n${codeBlock(details.join("\n"))}` : text;
}

/** Everything that the user agrees to by starting the plan. */
export function planMarkdown(plan: Plan): string {
  const limits = describeLimits(plan.limits);
  const blocks = [
    `### ${plan.title || "Plan"}`,
    plan.notes,
    limits.length > 0 && codeBlock(limits.join("\n")),
    ...plan.steps.map((step, index) => stepMarkdown(step, index + 1)),
  ];
  return blocks.filter(Boolean).join("\n\n");
}

function stepMarkdown({ title, details, files, check }: Step, number: number): string {
  const fields = [files?.length && `files: ${files.join(", ")}`, check && `check: ${check}`].filter(Boolean);
  const blocks = [`**${title}**`, details, fields.length > 0 && codeBlock(fields.join("\n"))].filter(Boolean);
  const marker = `${number}. `;
  return marker + blocks.join("\n\n").replace(/\n(?=.)/g, `\n${" ".repeat(marker.length)}`);
}
