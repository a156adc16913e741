/** What the writer and the reader of plan files must agree on: fences, fields, and how text that looks like either is escaped. */

export const FILE_VERSION = 1;

/** In a description of a table or a type, `id: uuid` is not the step's id. */
export const TYPE_NAME = /^(?:uuid|int|integer|bigint|serial|string|number|text)$/i;

export type FieldName = "id" | "files" | "check" | "once" | "after" | "done";

/** The labels of each field, in lower case. */
const LABELS: Record<FieldName, string> = {
  id: "id",
  files:
    "files?|file\\(s\\)|files? to (?:change|modify|edit|create|touch)|files (?:changed|touched|affected)|affected files|" +
    "файлы?|arquivos?|archivos?|fichiers?|datei(?:en)?|文件",
  check:
    "checks?|verify|verification|validate|validation|tests?|test command|" +
    "проверка|verificação|verificación|vérification|prüfung|验证|检查",
  once: "once",
  after: "after|depends[ _-]on|dependencies|после",
  done: "done",
};

const GROUPS = Object.entries(LABELS).map(([name, labels]) => `(?<${name}>${labels})`);
const FIELD = new RegExp(
  `^(?<label>\\s*(?:[-*+•–]\\s+)?[*_]{0,2}(?:${GROUPS.join("|")})[*_]{0,2}\\s?)(?<escapes>\\\\*)[:：](?:[*_]{1,2}(?=\\s|$))?(?<value>.*)$`,
  "is",
);
const FENCE_LIKE = /^(\s*)(\\*(?:```|~~~))/;
const SECTION_LIKE = /^(\s*)(\\*##\s+(?:task|notes|steps)\s*)$/i;

/** A line such as `- check: x` or `**Files:** y`. */
export function matchField(line: string): { name: FieldName; label: string; value: string } | undefined {
  const groups = FIELD.exec(line)?.groups;
  const name = (Object.keys(LABELS) as FieldName[]).find((key) => groups?.[key] !== undefined);
  if (!groups || !name || groups.escapes) return undefined;
  return { name, label: groups[name] ?? name, value: groups.value?.trim() ?? "" };
}

export function matchFence(line: string): { mark: string; info: string } | undefined {
  const [, mark, info = ""] = /^\s*(`{3,}|~{3,})(.*)$/s.exec(line) ?? [];
  return mark && !(mark[0] === "`" && info.includes("`")) ? { mark, info: info.trim() } : undefined;
}

/** For each line, whether it belongs to a code fence, its two ends included. A fence that is never closed is text. */
export function fencedLines(lines: string[]): boolean[] {
  const fences = lines.map(matchFence);
  const closable = new Set<number>();
  const longestCloser = new Map<string | undefined, number>();
  for (let index = fences.length - 1; index >= 0; index--) {
    const fence = fences[index];
    if (!fence) continue;
    if (fence.mark.length <= (longestCloser.get(fence.mark[0]) ?? 0)) closable.add(index);
    else if (!fence.info) longestCloser.set(fence.mark[0], fence.mark.length);
  }
  let open: string | undefined;
  return fences.map((fence, index) => {
    if (open === undefined) {
      if (closable.has(index)) open = fence?.mark;
      return open !== undefined;
    }
    if (fence?.info === "" && fence.mark.startsWith(open)) open = undefined;
    return true;
  });
}

/** Where a text stands: under a heading of the file, or inside a step. */
export type TextContext = "section" | "step";

/** Adds a Markdown backslash to each line that would be read as structure there. It does not show when rendered. */
export function escapeLines(text: string, place: TextContext): string[] {
  const lines = tidyBlock(text).split("\n");
  const fenced = fencedLines(lines);
  return lines.map((line, index) => {
    const at = fenced[index] ? undefined : escapePoint(line, place);
    return at === undefined ? line : `${line.slice(0, at)}\\${line.slice(at)}`;
  });
}

/** Reverses `escapeLines` for one line outside a fence. */
export function unescapeLine(line: string, place: TextContext): string {
  const at = escapePoint(line, place);
  return at !== undefined && line[at] === "\\" ? line.slice(0, at) + line.slice(at + 1) : line;
}

function escapePoint(line: string, place: TextContext): number | undefined {
  const before = place === "step" ? FIELD.exec(line)?.groups?.label : SECTION_LIKE.exec(line)?.[1];
  return (before ?? FENCE_LIKE.exec(line)?.[1])?.length;
}

export function oneLine(text: string): string {
  return text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
}

/** With `\n` line ends and no blank lines around. The first line keeps its indentation. */
export function tidyBlock(text: string): string {
  const block = text.replace(/\r\n?/g, "\n").trimEnd();
  return block.slice(block.lastIndexOf("\n", block.length - block.trimStart().length) + 1);
}
