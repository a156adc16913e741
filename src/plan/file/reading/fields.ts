import type { Step } from "../../plan.ts";
import { type FieldName, matchFence, matchField, TYPE_NAME, tidyBlock, unescapeLine } from "../syntax.ts";
import { dedent, type Line } from "./lines.ts";
import { readMarker } from "./markers.ts";
import { looksLikeCommand, looksLikePath, looksLikeProse, readEntries, splitSpans } from "./values.ts";

/** What a step's body says, before ids are assigned and `after` is resolved. */
export interface Fields extends Pick<Step, "details" | "files" | "check" | "once" | "phase" | "optional" | "done"> {
  id?: { value: string; line: number };
  /** `binding` is false where the line may be prose, and so must not be an error if it names no step. */
  after?: { names: string[]; line: number; binding: boolean };
}

interface Field {
  name: FieldName;
  label: string;
  value: string;
  line: Line;
  /** The lines below that hold its value. */
  below: Line[];
  /** Written exactly as Waymark writes it, so there is no doubt that it is a field. */
  exact: boolean;
}

/** How much of a field's text was understood. Unless it is `all`, the lines also stay in the step's details. */
type Taken = "all" | "part" | "nothing";

export function readFields(body: Line[], { finished, own }: { finished: boolean; own: boolean }): Fields {
  const fields: Fields = {};
  const lines = own ? takeOwnFields(dedent(body), fields) : dedent(body);
  const details: Line[] = [];
  const comparing = lines.some((line) => /^[\s*_-]{0,12}before[*_]{0,2}:/i.test(line.text));
  for (let index = 0; index < lines.length; ) {
    const field = fieldAt(lines, index);
    const end = index + 1 + (field?.below.length ?? 0);
    const ignored =
      !field || (!field.exact && (field.name === "done" ? !finished : field.name === "after" && comparing));
    if (ignored || take(field, fields) !== "all") for (const line of lines.slice(index, end)) details.push(line);
    index = end;
  }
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
  const texts = field.value ? [field.value] : field.below.flatMap((line) => readMarker(line.text)?.title ?? []);
  const script = field.value ? undefined : scriptOf(field);
  const commands = script ? [{ command: script, whole: true }] : texts.flatMap((text) => commandIn(text, field));
  if (commands.length === 0) return "nothing";
  fields.check = [...(fields.check ? [fields.check] : []), ...commands.map(({ command }) => command)].join(" && ");
  const said = field.value ? 1 : field.below.filter((line) => !line.blank).length;
  return script || (commands.length === said && commands.every(({ whole }) => whole)) ? "all" : "part";
}

/** Under a label other than "check", and among other words, only a well-known program makes a command. */
function commandIn(text: string, { label, exact }: Field): { command: string; whole: boolean }[] {
  const isCheck = /^check$/i.test(label);
  const sole = soleSpan(text);
  if (sole) return isCheck || looksLikeCommand(sole) ? [{ command: sole, whole: true }] : [];
  const series = seriesIn(text);
  if (series) return [{ command: series.join(" && "), whole: true }];
  const [before = "", code, after = "", ...more] = splitSpans(text);
  if (code === undefined || looksLikeCommand(before)) {
    const bare = text.replace(/^["“]([^"“”]*)["”]$/, "$1");
    const isCommand =
      looksLikeCommand(bare) || (isCheck && (exact || /^\S+$|\s-|[/|&]/.test(bare)) && !looksLikeProse(bare));
    return isCommand && !/\s(?:passes|succeeds|should|must|fails)\b/.test(bare) ? [{ command: bare, whole: true }] : [];
  }
  const meantToPass = more.length === 0 && /^(?:run:?\s*)?$/i.test(before) && !/\b(?:fail|error|red\b)/i.test(after);
  return meantToPass && (looksLikeCommand(code) || (exact && /^\s*[(#]/.test(after)))
    ? [{ command: code, whole: false }]
    : [];
}

/** The commands of "`npm run lint` and `npm test`". */
function seriesIn(text: string): string[] | undefined {
  const parts = splitSpans(text);
  const commands = parts.filter((_, index) => index % 2 === 1);
  const joined = parts.every((part, index) => index % 2 === 1 || /^[,;.]? ?(?:and |then |and then |&& )?$/.test(part));
  return commands.length > 1 && joined && commands.every(looksLikeCommand) ? commands : undefined;
}

function scriptOf({ below, label }: Field): string | undefined {
  const [opener, ...rest] = below.filter((line) => line.literal);
  const language = opener && matchFence(opener.text)?.info;
  if (language === undefined || !/^(?:sh|bash|shell|zsh)?$/.test(language)) return undefined;
  const script = tidyBlock(
    dedent(rest.slice(0, -1))
      .map((line) => line.text)
      .join("\n"),
  );
  return /^check$/i.test(label) || looksLikeCommand(script) ? script : undefined;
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

function fieldAt(lines: Line[], index: number): Field | undefined {
  const line = lines[index];
  const match = line && !line.literal ? matchField(line.text) : undefined;
  if (!line || !match) return undefined;
  const hasMore = match.value === "" || match.name === "done";
  const exact = match.label === match.name && /^\s*[-*+]\s+[a-z]+:/.test(line.text);
  // No-break spaces around the label mean that the line was pasted, so those in the command stand for plain spaces.
  const pasted = line.text.slice(0, line.text.trimEnd().length - match.value.length).includes("\u00a0");
  const value = pasted ? match.value.replaceAll("\u00a0", " ") : match.value;
  return { ...match, value, line, exact, below: hasMore ? linesBelow(lines, index, line) : [] };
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

function soleSpan(text: string): string | undefined {
  const [before, code, after = "", ...more] = splitSpans(text);
  return before === "" && /^[.。]?$/.test(after) && more.length === 0 ? code : undefined;
}

function textOf(lines: Line[]): string {
  return tidyBlock(lines.map((line) => (line.literal ? line.text : unescapeLine(line.text, "step"))).join("\n"));
}
