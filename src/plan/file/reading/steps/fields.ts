import type { Step } from "../../../plan.ts";
import { matchField, TYPE_NAME, tidyBlock, unescapeLine } from "../../syntax.ts";
import { readCheck } from "../checks/check-field.ts";
import { allOf, commandsMeantToPass, expectationAt, leavesTestsFailing } from "../checks/commands.ts";
import { dedent, type Line } from "../markdown/lines.ts";
import { readMarker } from "../markdown/markers.ts";
import type { Field } from "./field.ts";
import { looksLikePath, readEntries, soleSpan } from "./values.ts";

/** What a step's body says, before ids are assigned and `after` is resolved. */
export interface Fields extends Pick<Step, "details" | "files" | "check" | "once" | "phase" | "optional" | "done"> {
  id?: { value: string; line: number };
  /** `binding` is false where the line may be prose, and so must not be an error if it names no step. */
  after?: { names: string[]; line: number; binding: boolean };
}

/** How much of a field's text was understood. Unless it is `all`, the lines also stay in the step's details. */
type Taken = "all" | "part" | "nothing";

export function readFields(
  body: Line[],
  { title, finished, own }: { title: string; finished: boolean; own: boolean },
): Fields {
  const fields: Fields = {};
  const lines = own ? takeOwnFields(dedent(body), fields) : dedent(body);
  const details: Line[] = [];
  const comparing = lines.some((line) => /^[\s*_-]{0,12}before[*_]{0,2}:/i.test(line.text));
  const mayFail = [title, ...lines.flatMap(({ literal, text }) => (literal ? [] : text))].some(leavesTestsFailing);
  for (let index = 0; index < lines.length; ) {
    const field = fieldAt(lines, index, own);
    const end = index + 1 + (field?.below.length ?? 0);
    const ignored =
      !field || (!field.exact && (field.name === "done" ? !finished : field.name === "after" && comparing));
    if (ignored || take({ ...field, mayFail }, fields) !== "all")
      for (const line of lines.slice(index, end)) details.push(line);
    index = end;
  }
  if (!own) fields.check ??= allOf(commandsMeantToPass(lines));
  return { ...fields, details: textOf(details) };
}

/**
 * Returns the lines other than `phase` and `optional`. Those are fields only from the step's id on: Waymark writes
 * details above the id, and files from before these fields have such lines there unescaped.
 */
function takeOwnFields(lines: Line[], fields: Fields): Line[] {
  const idAt = lines.findIndex(({ literal, text }) => !literal && text.startsWith("- id:"));
  return lines.filter(({ literal, text }, index) => {
    const match = literal || index < idAt ? null : /^- (?:phase: (.*\S)|optional: (true|false))\s*$/s.exec(text);
    if (match?.[1]) fields.phase = match[1];
    if (match?.[2]) fields.optional = match[2] === "true";
    return !match;
  });
}

function take(field: Field, fields: Fields): Taken {
  switch (field.name) {
    case "id":
      return takeId(field, fields);
    case "files":
      return takeFiles(field, fields);
    case "check":
      return takeCheck(field, fields);
    case "once":
      return takeOnce(field, fields);
    case "after":
      return takeAfter(field, fields);
    case "done":
      fields.done = [fields.done, field.value, textOf(dedent(field.below))].filter(Boolean).join("\n");
      return "all";
  }
}

function takeId({ value, line, exact }: Field, fields: Fields): Taken {
  const id = soleSpan(value) ?? (/^[^\s`]+$/.test(value) && !TYPE_NAME.test(value) ? value : undefined);
  if (!id || fields.id || (line.indent > 1 && !exact)) return "nothing";
  fields.id = { value: id, line: line.number };
  return "all";
}

function takeOnce({ value }: Field, fields: Fields): Taken {
  const [, yes, no] = /^(?:(true|yes)|(false|no))\.?$/i.exec(soleSpan(value) ?? value) ?? [];
  if (yes) fields.once = true;
  return yes || no ? "all" : "nothing";
}

function takeFiles({ value, below, exact }: Field, fields: Fields): Taken {
  const texts = [value, ...below.map((line) => readMarker(line.text)?.title ?? line.text.trim())];
  const isPath = (bare: string): boolean =>
    looksLikePath(bare) || (exact && /^[^\s:()]+$/.test(bare) && bare !== "none");
  const lists = texts.map((text) => readEntries(text, isPath));
  const remarks = lists.some((list) => list.remarks);
  const entries = lists.flatMap((list) => list.entries);
  // Among remarks, code can also be the name of a function, and a path can end in line numbers.
  const paths = exact && !remarks ? entries : entries.map((entry) => entry.replace(/:\d+(?:-\d+)?$/, ""));
  const files = remarks ? paths.filter(looksLikePath) : paths;
  if (files.length === 0) return "nothing";
  fields.files ??= [];
  for (const file of files) fields.files.push(file);
  return remarks || paths.some((path, index) => path !== entries[index]) ? "part" : "all";
}

function takeCheck(field: Field, fields: Fields): Taken {
  const read = readCheck(field);
  if (!read) return "nothing";
  const checks = [...(fields.check ? [fields.check] : []), read.check];
  fields.check = field.own || field.exact ? checks.join(" && ") : allOf(checks);
  return read.whole ? "all" : "part";
}

function takeAfter({ value, below, label, line, exact }: Field, fields: Fields): Taken {
  const text = value || below.map((item) => readMarker(item.text)?.title ?? item.text).join(", ");
  if (/^all(?: earlier steps)?$/i.test(text)) return "all";
  const none = /^(?:none|nothing|нет|\[\]|-)\.?$/i.test(text);
  const { entries, remarks } = readEntries(none ? "" : text, (bare) => exact || /^(?:\p{L}+ \d+|\S+)$/u.test(bare));
  if (remarks || (entries.length === 0 && !none)) return "nothing";
  const binding = /^after$/i.test(label);
  const names = fields.after?.names ?? [];
  for (const name of entries) names.push(name);
  fields.after = { names, line: line.number, binding };
  return binding ? "all" : "part";
}

function fieldAt(lines: Line[], index: number, own: boolean): Field | undefined {
  const line = lines[index];
  const match = line && !line.literal ? matchField(line.text) : undefined;
  if (!line || !match) return undefined;
  const hasMore = match.value === "" || match.name === "done";
  const exact = match.label === match.name && /^\s*[-*+]\s+[a-z]+:/.test(line.text);
  // No-break spaces around the label mean that the line was pasted, so those in the command stand for plain spaces.
  const pasted = line.text.slice(0, line.text.trimEnd().length - match.value.length).includes("\u00a0");
  const value = pasted ? match.value.replaceAll("\u00a0", " ") : match.value;
  const below = hasMore ? linesBelow(lines, index, line) : [];
  return { ...match, value, line, exact, own, below, expected: expectationAt(lines, index + 1 + below.length) };
}

/** What is indented under a label, else the fence or the list that follows it. */
function linesBelow(lines: Line[], index: number, label: Line): Line[] {
  let start = index + 1;
  while (lines[start]?.blank) start++;
  const first = lines[start];
  if (!first) return [];
  const isPoint = (line: Line): boolean => readMarker(line.text)?.style === "bullet";
  const belongs = (line: Line): boolean => {
    if (first.indent > label.indent) return line.blank || line.indent > label.indent;
    if (first.literal) return line.literal;
    return !isPoint(label) && isPoint(line);
  };
  let end = start;
  for (let line = lines[end]; line && belongs(line); line = lines[end]) end++;
  return end === start ? [] : lines.slice(index + 1, end);
}

function textOf(lines: Line[]): string {
  return tidyBlock(lines.map((line) => (line.literal ? line.text : unescapeLine(line.text, "step"))).join("\n"));
}
