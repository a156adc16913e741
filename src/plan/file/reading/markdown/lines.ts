import { fencedLines, matchFence } from "../../syntax.ts";

export interface Line {
  /** In the file, from 1. */
  number: number;
  text: string;
  /** In columns, where a tab is four. */
  indent: number;
  blank: boolean;
  /** Inside a code fence or a comment, where nothing is structure. */
  literal: boolean;
}

const INDENT = /^[ \t\u00a0\u3000]*/;

export function toLines(texts: string[], firstNumber: number): Line[] {
  const fenced = fencedLines(texts);
  return texts.map((text, index) => ({
    number: firstNumber + index,
    text,
    indent: indentOf(text),
    blank: text.trim() === "",
    literal: fenced[index] ?? false,
  }));
}

/** Text copied from a web page has no-break spaces, and text copied from a terminal has colour codes. */
export function withoutPasteMarks(lines: Line[]): Line[] {
  const texts = lines.map(({ text }) => text.replace(/[\u00a0\u202f]/g, " ").replace(/\p{Cc}\[[\d;]*m/gu, ""));
  return toLines(texts, lines[0]?.number ?? 1);
}

/** Templates keep their instructions, numbered lists included, in HTML comments. */
export function hideComments(lines: Line[]): Line[] {
  const lastEnd = lines.findLastIndex((line) => line.text.includes("-->"));
  let open = false;
  return lines.map((line, index) => {
    const inside = open || (!line.literal && index <= lastEnd && line.text.startsWith("<!--"));
    open = inside && !line.text.includes("-->");
    return inside ? { ...line, literal: true } : line;
  });
}

/** Without the indentation that the lines share. */
export function dedent(lines: Line[]): Line[] {
  const width = lines.reduce((least, line) => (line.blank ? least : Math.min(least, line.indent)), Infinity);
  return lines.map((line) => {
    let cut = 0;
    for (let columns = 0; columns < Math.min(width, line.indent); cut++) columns += widthOf(line.text.charAt(cut));
    const text = line.text.slice(cut);
    return { ...line, text, indent: indentOf(text) };
  });
}

/** The indexes of the two ends of a fence that may hold a whole plan, as chat assistants write one. */
export function findWrapper(texts: string[]): { open: number; close: number } | undefined {
  const open = texts.findIndex((text) => matchFence(text));
  const fence = matchFence(texts[open] ?? "");
  if (!fence || /^\s*---\n\s*\w+:/.test(texts.slice(0, open).join("\n"))) return undefined;
  const closes = (text: string): boolean => matchFence(text)?.info === "" && text.includes(fence.mark);
  // Inner fences often look like the wrapper's. If they pair up, the last closing fence is the wrapper's.
  const last = texts.findLastIndex(closes);
  const paired = toLines(texts.slice(open + 1, last), 1).every((line) => line.literal || !matchFence(line.text));
  const close = paired ? last : texts.findIndex((text, index) => index > open && closes(text));
  if (close <= open) return undefined;
  if (/^(?:markdown|md)$/i.test(fence.info)) return { open, close };
  const alone = [...texts.slice(0, open), ...texts.slice(close + 1)].every((text) => text.trim() === "");
  const likeDocument = /^(?:#+ |---)/.test(texts[open + 1] ?? "");
  return /^(?:text|txt|plaintext)?$/i.test(fence.info) && (alone || likeDocument) ? { open, close } : undefined;
}

function indentOf(text: string): number {
  let columns = 0;
  for (const space of INDENT.exec(text)?.[0] ?? "") columns += widthOf(space);
  return columns;
}

function widthOf(space: string): number {
  if (space === "\t") return 4;
  return space === "\u3000" ? 2 : 1;
}
