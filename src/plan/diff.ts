import { exactText, quotedText, visibleText } from "../text/display.ts";
import { describeLimits } from "./limits/limits.ts";
import type { Limits, Plan, PlanChange, Step, StepFields } from "./plan.ts";

type Field = keyof StepFields;

const FIELDS: Field[] = ["title", "details", "files", "check", "once", "after", "phase", "optional"];

/** What an edit changed; statuses do not count. A move's `from` and `to` are step numbers, which start at 1. */
export function diffPlans(was: Plan, now: Plan): PlanChange[] {
  const changes: PlanChange[] = [];
  for (const type of ["title", "task", "notes"] as const) {
    if (was[type] !== now[type]) changes.push({ type, was: was[type], now: now[type] });
  }
  if (!sameLimits(was.limits, now.limits)) changes.push({ type: "limits", was: was.limits, now: now.limits });

  const kept = new Set(now.steps.map((step) => step.id));
  for (const step of was.steps) if (!kept.has(step.id)) changes.push({ type: "removed", step });

  const known = new Map(was.steps.map((step, index) => [step.id, { step, number: index + 1 }]));
  const moved = movedIds(was.steps, now.steps);
  for (const [index, step] of now.steps.entries()) {
    const old = known.get(step.id);
    if (!old) {
      changes.push({ type: "added", step });
      continue;
    }
    if (moved.has(step.id)) changes.push({ type: "moved", step, from: old.number, to: index + 1 });
    const fields = changedFields(old.step, step);
    if (fields.length > 0) changes.push({ type: "changed", step, was: old.step, fields });
  }
  return changes;
}

/** One line for each change, marked `+`, `-` or `~`. Checks and limits are shown whole, since people approve them. */
export function formatChanges(changes: PlanChange[]): string[] {
  return changes.map(formatOnOneLine);
}

/** For a person who decides on the changes: under each line stands the new text that the line only mentions. */
export function formatChangesInFull(changes: PlanChange[]): string[] {
  return changes.flatMap((change) => [
    formatOnOneLine(change),
    ...newTexts(change).map((text) => text.replace(/^/gm, "  ")),
  ]);
}

function formatOnOneLine(change: PlanChange): string {
  return visibleText(formatChange(change)).replace(/(?: ⏎)?\n/g, " ⏎ ");
}

function newTexts(change: PlanChange): string[] {
  const quoted = (text: string | undefined): string[] => (text?.trim() ? [quotedText(text)] : []);
  switch (change.type) {
    case "added": {
      const lists = (["files", "after"] as const).filter((field) => change.step[field]);
      return [...quoted(change.step.details), ...lists.map((field) => `${field}: ${showField(change.step, field)}`)];
    }
    case "changed":
      return change.fields.includes("details") ? quoted(newPart(change.was.details, change.step.details)) : [];
    case "task":
    case "notes":
      return quoted(newPart(change.was, change.now));
    case "removed":
    case "moved":
    case "title":
    case "limits":
      return [];
  }
}

/** Where paragraphs were only added at the end, those. */
function newPart(was: string | undefined, now: string | undefined): string | undefined {
  return was && now?.startsWith(`${was}\n\n`) ? `…\n${now.slice(was.length).trim()}` : now;
}

export function changedFields(was: Step, now: Step): Field[] {
  return FIELDS.filter((field) => fieldText(was, field) !== fieldText(now, field));
}

/** Whether a step now has another check, or one that is no longer run again. */
export function changesCheck({ fields, step }: Extract<PlanChange, { type: "changed" }>): boolean {
  return fields.includes("check") || (fields.includes("once") && step.once === true);
}

export function sameLimits(a: Limits, b: Limits): boolean {
  const lists = (limits: Limits): string =>
    JSON.stringify([limits.only ?? [], limits.never ?? [], limits.never_run ?? [], limits.outside ?? []]);
  return lists(a) === lists(b);
}

/** The fewest steps whose moving explains the new order: those outside a longest subsequence that kept its order. */
export function movedIds(was: Step[], now: Step[]): Set<string> {
  type Chain = { id: string; position: number; previous: Chain | undefined };
  const positions = new Map(was.map((step, position) => [step.id, position]));
  const moved = new Set<string>();
  // `runs[n]` is the subsequence of n + 1 steps that ends earliest in the old order.
  const runs: Chain[] = [];
  for (const { id } of now) {
    const position = positions.get(id);
    if (position === undefined) continue;
    const extended = runs.findLastIndex((run) => run.position < position);
    runs[extended + 1] = { id, position, previous: runs[extended] };
    moved.add(id);
  }
  for (let run = runs.at(-1); run; run = run.previous) moved.delete(run.id);
  return moved;
}

function formatChange(change: PlanChange): string {
  switch (change.type) {
    case "added":
      return `+ ${change.step.title}${change.step.check ? ` (check${change.step.once ? ", once" : ""}: ${exactText(change.step.check)})` : ""}`;
    case "removed":
      return `- ${change.step.title}`;
    case "moved":
      return `~ ${change.step.title}: moved from ${change.from} to ${change.to}`;
    case "changed":
      return `~ ${change.step.title}: ${change.fields.map((field) => formatField(change.was, change.step, field)).join("; ")}`;
    case "title":
      return `~ Title: "${change.was}" → "${change.now}"`;
    case "task":
      return "~ The task changed";
    case "notes":
      return "~ The notes changed";
    case "limits":
      return `~ Limits: ${showLimits(change.was)} → ${showLimits(change.now)}`;
  }
}

function formatField(was: Step, now: Step, field: Field): string {
  if (field === "title") return `was "${was.title}"`;
  if (field === "details") return "details changed";
  if (field === "optional") return now.optional ? "now optional" : "no longer optional";
  if (field === "once")
    return now.once
      ? `its check is retired, and never runs again: ${showField(now, "check")}`
      : "its check must keep passing";
  return `${field} ${showField(was, field)} → ${showField(now, field)}`;
}

function showField(step: Step, field: Field): string {
  return exactText(fieldText(step, field));
}

/** Different values never give the same text, so this also serves to compare them. */
function fieldText(step: Step, field: Field): string {
  if (field === "once" || field === "optional") return String(step[field] ?? false);
  const value = step[field];
  if (!value?.length) return field === "after" && !value ? "all earlier steps" : "none";
  return typeof value === "string" ? `\`${value}\`` : value.map((item) => JSON.stringify(item)).join(", ");
}

function showLimits(limits: Limits): string {
  return describeLimits(limits).join("; ") || "none";
}
