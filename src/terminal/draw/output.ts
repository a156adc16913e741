import { splitDiff } from "../../present/diffs.ts";
import { count } from "../../text/text.ts";
import { wrap } from "./lines.ts";
import { accent, bad, bold, dim, good, type Paint } from "./style.ts";

/** A line of output, before it is wrapped. */
export interface Row {
  text: string;
  paint: Paint;
}

/** How many rows stay at each end of folded output, and where to find the rest. */
export interface Fold {
  head: number;
  tail: number;
  hint: string;
}

const DIFF_PAINT: Record<string, Paint> = { "+": good, "-": bad, "@": accent };
const MODE_NOTES: Record<string, string> = { "new file": " (new)", "deleted file": " (deleted)" };
/** The most characters shown of one folded row, such as a line of minified code. */
const LONGEST_ROW = 500;

export function textRows(text: string, paint: Paint): Row[] {
  return text.trim()
    ? text
        .trimEnd()
        .split(/\r?\n/)
        .map((line) => ({ text: line, paint }))
    : [];
}

/**
 * A diff in git's form, with each file's header reduced to its path. `known` is a path that is already shown, and is
 * left out.
 */
export function diffRows(diff: string, known?: unknown): Row[] {
  return splitDiff(diff).flatMap((file) => {
    const rows = textRows(file, dim).map(({ text }) => ({ text, paint: DIFF_PAINT[text.charAt(0)] ?? dim }));
    const [header = "", path, kind = ""] =
      /^diff --git "?a\/(.+?)"? "?b\/\1"?\n(?:((?:new|deleted) file) mode \d+\n)?(?:--- .*\n\+\+\+ .*\n)?/.exec(file) ??
      [];
    const title = path && path !== known ? [{ text: path + (MODE_NOTES[kind] ?? ""), paint: bold }] : [];
    return [...title, ...rows.slice(header.split("\n").length - 1)];
  });
}

/** Rows are folded before they are wrapped, so what is not shown costs nothing. */
export function drawRows(rows: Row[], width: number, fold?: Fold): string[] {
  return (fold ? folded(rows, fold) : rows).flatMap(({ text, paint }) => wrap(text, width, paint));
}

function folded(rows: Row[], { head, tail, hint }: Fold): Row[] {
  const left = rows.length - head - tail;
  const gap = { text: `… ${count(left, "more line")} (${hint})`, paint: dim };
  const kept = left > 1 ? rows.toSpliced(head, left, gap) : rows;
  return kept.map(({ text, paint }) => ({ text: shortened(text, hint), paint }));
}

function shortened(text: string, hint: string): string {
  return text.length > LONGEST_ROW ? `${text.slice(0, LONGEST_ROW).replace(/[\ud800-\udbff]$/, "")}… (${hint})` : text;
}
