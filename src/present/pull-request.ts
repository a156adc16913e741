import { formatChangesInFull } from "../plan/diff.ts";
import { whyNotWritable } from "../plan/limits/limits.ts";
import { isFinished, type Plan, type Step } from "../plan/plan.ts";
import type { StepRecord } from "../session/events.ts";
import { describeRequest } from "../session/requests.ts";
import type { SessionState } from "../session/state.ts";
import { isUnused, type StepUsage } from "../session/usage.ts";
import type { SessionView } from "../session/view.ts";
import { exactText, visibleLine } from "../text/display.ts";
import { clip, count } from "../text/text.ts";
import { codeBlock, codeSpan } from "./markdown.ts";
import { isLong, outline, stepsToReport } from "./outline.ts";
import { describeMarks, describeStanding, FLAKY, sharedReasons, TICKED } from "./proof.ts";
import { nameSteps } from "./step-numbers.ts";
import { describeStepUsage, describeUsage } from "./usage.ts";

/** GitHub takes a description of 65,536 characters. */
const LONGEST_REPORT = 60_000;
const LONGEST_TEXT = 4000;
const MOST_FILES = 50;

/** A step of the plan, or work that had no plan. */
interface Item {
  name: string;
  step?: Step;
  record?: StepRecord;
  used?: StepUsage;
}

/**
 * The session as Markdown for a pull request. What a reviewer must not miss comes before the steps.
 * `edited` are the files of work with no plan that have changed since, for which no mark is ever refreshed.
 */
export function pullRequestReport(state: SessionState, edited: string[]): string {
  const { view } = state;
  const items = itemsOf(view);
  const asked = state.dialogue.flatMap(({ role, text }) => (role === "user" ? [text] : []));
  const task = view.plan ? view.plan.task || state.task : asked.join("\n\n");
  const stale = edited
    .slice(0, MOST_FILES)
    .map((path) => `${codeSpan(exactText(path))} has changed since the task ended`);
  return fitted([
    ...(view.plan?.title ? [`# ${codeSpan(visibleLine(view.plan.title))}`] : []),
    tally(view, items),
    ...section("Task", task ? [codeBlock(clip(task, LONGEST_TEXT))] : []),
    ...section("Stopped", whyStopped(view)),
    ...section("Not verified", list(notVerified(view, items))),
    ...section("Not checked again", list([...notCheckedAgain(view), ...stale])),
    ...section("Changed tests", items.flatMap(changedTests)),
    ...section("Commands that left the sandbox", outsideCommands(state)),
    ...section("Amendments", amendments(view)),
    ...section(view.plan ? "Steps" : "Work", describeItems(view, items)),
    ...section("Usage", isUnused(view.usage) ? [] : [`Tokens of the whole session: ${describeUsage(view.usage)}.`]),
  ]);
}

function itemsOf({ plan, records, stepUsage }: SessionView): Item[] {
  const used = new Map(stepUsage?.map((entry) => [entry.step, entry]));
  const byStep = new Map(records.map((record) => [record.step, record]));
  const steps = (plan?.steps ?? []).map((step, at) => ({
    name: `Step ${at + 1}`,
    step,
    record: byStep.get(step.id),
    used: used.get(step.id),
  }));
  const tasks = records.filter(({ step }) => !step);
  const name = (at: number): string =>
    (plan ? "Work outside the plan" : "Task") + (tasks.length > 1 ? ` ${at + 1}` : "");
  return [...steps, ...tasks.map((record, at) => ({ name: name(at), record }))];
}

function tally({ plan }: SessionView, items: Item[]): string {
  if (!plan)
    return `**${items.filter(({ record }) => record?.verified).length} of ${count(items.length, "task")} verified.**`;
  const finished = plan.steps.filter(isFinished).length;
  return `**${finished} of ${count(plan.steps.length, "step")} finished, ${describeMarks(plan.steps)}.** A step is verified if its check passes, and proved if that check also fails without the step's changes.`;
}

function whyStopped({ running, outcome, reason, requests }: SessionView): string[] {
  if (running) return ["The session is still running, so this report is not final."];
  const asked = requests.map(describeRequest).map(({ question, details }) => [question, ...details].join("\n"));
  if (asked.length > 0) return ["It waits for a person:", ...asked.map((text) => codeBlock(clip(text, LONGEST_TEXT)))];
  if (!outcome || outcome === "completed" || outcome === "planned") return [];
  return [`The last run ended as ${outcome}.`, ...(reason ? [codeBlock(clip(reason, LONGEST_TEXT))] : [])];
}

function standing({ step, record }: Item): string {
  const status = step?.status ?? record?.outcome;
  if (status === "pending") return "not started";
  if (status === "in_progress") return "not finished";
  if (status !== "completed") return status ?? "";
  if (!record) return `not verified: ${TICKED}`;
  const unchecked = !record.verified && !record.unverified && !record.check;
  return describeStanding(unchecked ? { ...record, unverified: "it has no check" } : record);
}

/** The words before the colon are Waymark's. The reason after it can name files and checks. */
function withReasonAsCode(phrase: string): string {
  const [, words = phrase, reason] = /^(.*?): (.*)$/s.exec(phrase) ?? [];
  if (!reason) return words;
  return `${words}: ${/^[a-z ,';]*$/.test(reason) ? reason : codeSpan(reason)}`;
}

/** The steps of a long plan that stand alike share a line. */
function notVerified({ plan }: SessionView, items: Item[]): string[] {
  if (!plan || !isLong(plan)) return items.flatMap(whyNotVerified);
  const alike = new Map<string, string[]>();
  for (const item of items) {
    if (item.step && !item.step.verified)
      alike.set(standing(item), [...(alike.get(standing(item)) ?? []), item.step.id]);
  }
  return [
    ...[...alike].map(([why, ids]) => `${stepsNamed(plan, ids)}: ${withReasonAsCode(why)}`),
    ...items.filter(({ step }) => !step).flatMap(whyNotVerified),
  ];
}

function whyNotVerified(item: Item): string[] {
  const verified = item.step ? item.step.verified : item.record?.verified;
  return verified ? [] : [`${item.name}: ${withReasonAsCode(standing(item))}`];
}

function notCheckedAgain({ plan, records }: SessionView): string[] {
  return sharedReasons(records, "notRechecked").map(({ steps, reason }) =>
    withReasonAsCode(`${stepsNamed(plan, steps)}: ${visibleLine(reason)}`),
  );
}

/** By number only: an id is the model's text. */
function stepsNamed(plan: Plan | undefined, ids: string[]): string {
  const known = ids.filter((id) => plan?.steps.some((step) => step.id === id));
  return ids.length > 0 && known.length === 0
    ? "An earlier plan"
    : nameSteps(plan, known).replace(/^./, (first) => first.toUpperCase());
}

function changedTests({ name, record }: Item): string[] {
  if (!record?.changedTests?.length) return [];
  const accepted = record.testsAccepted ? "A person has accepted them." : "See that the changes are right.";
  return [
    `${name} relies on changed tests. ${accepted}`,
    ...(record.testsDiff ? [codeBlock(record.testsDiff, "diff")] : []),
    ...list(record.changedTests.map((path) => codeSpan(exactText(path)))),
  ];
}

/** From the work and not the records: a step that is unfinished or undone may have run some too. */
function outsideCommands({ work, undone, view }: SessionState): string[] {
  return [...work.values(), ...undone]
    .filter(({ outside }) => outside.length > 0)
    .flatMap(({ step, earlier, outside }) => [
      `${earlier ? "An earlier plan" : stepsNamed(view.plan, step ? [step] : [])}:`,
      ...[...new Set(outside)].map((command) => codeBlock(exactText(command), "sh")),
    ]);
}

function amendments({ revisions }: SessionView): string[] {
  return revisions
    .filter(({ reason, unattended }) => reason !== undefined || unattended)
    .flatMap(({ revision, reason = "", changes, unattended }) => [
      `Revision ${revision}${unattended ? ", accepted by `--yes` with nobody looking" : ""}: ${codeSpan(visibleLine(reason))}`,
      codeBlock(formatChangesInFull(changes).join("\n")),
    ]);
}

function describeItems({ plan, records }: SessionView, items: Item[]): string[] {
  const rows = plan ? outline(plan, stepsToReport(plan, records)) : [];
  const steps = rows.flatMap((row) => {
    if (row.kind === "step") return items.slice(row.number - 1, row.number).flatMap(describeItem);
    return row.kind === "phase" ? `**${codeSpan(row.title)}** (${row.summary})` : `_Folded, ${row.summary}._`;
  });
  return [...steps, ...items.filter(({ step }) => !step).flatMap(describeItem)];
}

function describeItem(item: Item): string[] {
  const { name, step } = item;
  // A step that is being done again still has its last record.
  const record = step?.status === "pending" || step?.status === "in_progress" ? undefined : item.record;
  const check = record?.check?.check ?? step?.check;
  const summary = record?.summary ?? step?.done;
  const facts = [
    withReasonAsCode(standing(item)).replace(/^[^:]+/, (words) => `**${words[0]?.toUpperCase()}${words.slice(1)}**`),
    step?.optional && "Optional",
    check && `Check: ${codeSpan(exactText(check))}`,
    record?.flaky && `Flaky: ${FLAKY}`,
    record?.model && `Model: ${codeSpan(visibleLine(record.model))}`,
    record?.fallbackFrom && `Failed first with: ${codeSpan(visibleLine(record.fallbackFrom))}`,
    record?.commit && `Commit: ${record.commit}`,
    record?.notCommitted && `Not committed: ${record.notCommitted}`,
    ...(record ? files(record, step) : []),
    item.used && `Used ${describeStepUsage(item.used)}`,
  ];
  return [
    `### ${name}${step ? `: ${codeSpan(visibleLine(step.title))}` : ""}`,
    ...list(facts.filter((fact) => typeof fact === "string")),
    ...(summary ? [codeBlock(clip(summary, LONGEST_TEXT))] : []),
  ];
}

function files({ files }: StepRecord, step: Step | undefined): string[] {
  const words = { added: "Added", modified: "Modified", deleted: "Deleted" };
  const lines = files.slice(0, MOST_FILES).map(({ path, change }) => {
    const unlisted = whyNotWritable(path, [{ only: step?.files }]) ? " (not listed in the step)" : "";
    return `${words[change]} ${codeSpan(exactText(path))}${unlisted}`;
  });
  return files.length > MOST_FILES ? [...lines, `And ${count(files.length - MOST_FILES, "more file")}`] : lines;
}

function section(heading: string, blocks: string[]): string[] {
  return blocks.length > 0 ? [`## ${heading}`, ...blocks] : [];
}

function list(lines: string[]): string[] {
  return lines.length > 0 ? [lines.map((line) => `- ${line}`).join("\n")] : [];
}

/** Whole blocks are left out, since a cut within one could turn code into Markdown. Each gap is marked. */
function fitted(blocks: string[]): string {
  const GAP = "_Some of this is left out, since the report is too long._";
  const kept: string[] = [];
  let room = LONGEST_REPORT;
  for (const block of blocks) {
    const next = block.length <= room || block.startsWith("## ") ? block : GAP;
    if (next === GAP && kept.at(-1) === GAP) continue;
    kept.push(next);
    room -= next.length + 2;
  }
  return `${kept.join("\n\n")}\n`;
}
