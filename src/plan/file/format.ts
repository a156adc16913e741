import { toMarks } from "../../text/display.ts";
import { type Limits, limitsSchema, type Plan, type Step, type StepStatus } from "../plan.ts";
import { withMarks } from "./marks.ts";
import { escapeLines, FILE_VERSION, oneLine, TYPE_NAME, tidyBlock } from "./syntax.ts";

/** A step that has not ended is written as pending: wherever the file is applied, it starts again. */
const BOXES: Record<StepStatus, string> = {
  pending: "[ ]",
  in_progress: "[ ]",
  failed: "[ ]",
  completed: "[x]",
  skipped: "[-]",
};

/**
 * The plan as a Markdown file that `parsePlan` reads back. `hashes` notes the state of the steps' files, by path.
 *
 * @example
 * await writeFile("plan.md", formatPlan(plan));
 */
export function formatPlan(plan: Plan, hashes: Record<string, string> = {}): string {
  const { title, task, notes, steps, limits } = withMarks(plan);
  const blocks = [
    oneLine(title) && `# ${oneLine(title)}`,
    section("Task", task),
    section("Notes", notes),
    ["## Steps", ...steps.map((step, index) => formatStep(step, index + 1))].join("\n"),
  ];
  return `${frontMatter(limits, hashes, plan.source)}\n${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** One item of the list of steps, with no line end after it. */
export function formatStep(step: Step, number: number): string {
  const marker = `${number}. `;
  const body = step.details?.trim() ? escapeLines(step.details, "step") : [];
  body.push(`- id: ${formatId(step.id)}`);
  if (step.files?.length) body.push(`- files: ${step.files.map(codeSpan).join(", ")}`);
  if (step.check?.trim()) body.push(formatCheck(tidyBlock(step.check).trim()));
  if (step.once) body.push("- once: true");
  if (step.after) body.push(`- after: ${step.after.map(formatId).join(", ") || "none"}`);
  if (step.phase?.trim()) body.push(`- phase: ${oneLine(step.phase)}`);
  if (step.optional) body.push("- optional: true");
  if (step.done?.trim()) body.push(formatDone(step.done.trim()));
  return `${marker}${BOXES[step.status]} ${oneLine(step.title)}\n${indent(body.join("\n"), marker.length)}`;
}

/** JSON is YAML too, so writing needs no library. */
function frontMatter(limits: Limits, hashes: Record<string, string>, source: string | undefined): string {
  const quote = (text: string): string => JSON.stringify(text);
  const lists = limitsSchema
    .keyof()
    .options.flatMap((key) => (limits[key]?.length ? [`${key}: [${limits[key].map(quote).join(", ")}]`] : []));
  if (source) lists.unshift(`made_from: ${quote(toMarks(source, "code"))}`);
  const files = Object.entries(hashes).map(([path, hash]) => `  ${quote(toMarks(path, "code"))}: ${quote(hash)}`);
  return ["---", `waymark: ${FILE_VERSION}`, ...lists, ...(files.length > 0 ? ["hashes:", ...files] : []), "---"].join(
    "\n",
  );
}

function section(heading: string, text: string): string {
  return text.trim() && [`## ${heading}`, ...escapeLines(text, "section")].join("\n");
}

function formatId(id: string): string {
  const isKeyword = /^(?:none|nothing|нет|all|and)$/i.test(id) || TYPE_NAME.test(id);
  return /^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u.test(id) && !isKeyword ? id : codeSpan(id);
}

function formatCheck(check: string): string {
  if (!check.includes("\n")) return `- check: ${codeSpan(check)}`;
  const fence = backticksAround(check, 3);
  return `- check:\n${indent(`${fence}sh\n${check}\n${fence}`, 2)}`;
}

function formatDone(summary: string): string {
  return /[\r\n]/.test(summary)
    ? `- done:\n${indent(escapeLines(summary, "step").join("\n"), 2)}`
    : `- done: ${summary}`;
}

function codeSpan(text: string): string {
  const code = oneLine(text);
  const ticks = backticksAround(code, 1);
  const padding = code.startsWith("`") || code.endsWith("`") ? " " : "";
  return `${ticks}${padding}${code}${padding}${ticks}`;
}

function backticksAround(text: string, least: number): string {
  const runs: string[] = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), least));
}

function indent(text: string, width: number): string {
  return text
    .split("\n")
    .map((line) => line && " ".repeat(width) + line)
    .join("\n");
}
