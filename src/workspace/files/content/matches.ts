import { FileError } from "../errors.ts";
import { subtleDifference } from "./look-alike.ts";
import type { Splice } from "./view.ts";

const MAX_SHOWN_MATCHES = 5;
const MAX_EXCERPT = 2000;
const MAX_MARGIN = 160;
const PROBES = 40;
const MAX_PROBE_HITS = 50;

export interface Replacement {
  oldText: string;
  newText: string;
  all: boolean;
}

/** Where a replacement applies. No match, or several without `all`, is an error that shows the text in question. */
export function findSplices(path: string, view: string, { oldText, newText, all }: Replacement): Splice[] {
  // Overlapping matches cannot all be replaced, but they do make a single one ambiguous.
  const starts = all
    ? occurrences(view, oldText, oldText.length)
    : occurrences(view, oldText, 1, MAX_SHOWN_MATCHES + 1);
  if (starts.length === 0) throw new FileError(noMatch(path, view, oldText));
  if (starts.length > 1 && !all) throw new FileError(severalMatches(path, view, starts));
  return starts.map((start) => ({ start, end: start + oldText.length, text: newText }));
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

function occurrences(text: string, part: string, step: number, most = Number.POSITIVE_INFINITY): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(part); at >= 0 && starts.length < most; at = text.indexOf(part, at + step))
    starts.push(at);
  return starts;
}

function severalMatches(path: string, view: string, starts: number[]): string {
  const times = starts.length > MAX_SHOWN_MATCHES ? `more than ${MAX_SHOWN_MATCHES}` : starts.length;
  return [
    `old_text matches ${times} times in ${path}, so nothing was changed. Add the lines around the one that you mean, or set all to true.`,
    ...starts
      .slice(0, MAX_SHOWN_MATCHES)
      .map((start) => `line ${lineAt(view, start)}: ${linesAt(view, start, start + 1)}`),
  ].join("\n");
}

function noMatch(path: string, view: string, oldText: string): string {
  const problem = `old_text was not found in ${path}, so nothing was changed. It must match exactly, spaces and tabs too.`;
  const start = nearest(view, oldText);
  if (start === undefined) return `${problem} Nothing in the file is like it: read the file again.`;
  const excerpt = linesAt(view, start, start + Math.min(oldText.length, MAX_EXCERPT));
  const subtle = subtleDifference(view, oldText, start);
  const hint = subtle ? ` In line ${lineAt(view, subtle.at)}, ${subtle.words}.` : "";
  return `${problem}${hint} The nearest text, from line ${lineAt(view, start)}:\n${excerpt}`;
}

/** The text from `start` to `end`, widened to whole lines unless they are very long. */
function linesAt(view: string, start: number, end: number): string {
  const before = view.slice(Math.max(0, start - MAX_MARGIN), start);
  const after = view.slice(end, end + MAX_MARGIN).split("\n", 1)[0];
  return (before.slice(before.lastIndexOf("\n") + 1) + view.slice(start, end) + after).replace(/\p{Cs}/gu, "");
}

/** The offset of the text most like `wanted`. Each short piece of it votes for a start, and rare pieces count more. */
function nearest(view: string, wanted: string): number | undefined {
  const width = wanted.length > 24 ? 6 : Math.min(3, wanted.length);
  const stride = Math.ceil(wanted.length / PROBES);
  const votes: { start: number; weight: number }[] = [];
  for (let at = 0; at + width <= wanted.length; at += stride) {
    const hits = occurrences(view, wanted.slice(at, at + width), 1, MAX_PROBE_HITS);
    votes.push(...hits.map((hit) => ({ start: Math.max(0, hit - at), weight: 1 / hits.length })));
  }
  const support = (start: number): number =>
    votes.reduce((sum, vote) => sum + vote.weight / (1 + Math.abs(vote.start - start) / width), 0);
  return votes.map(({ start }) => ({ start, support: support(start) })).sort((a, b) => b.support - a.support)[0]?.start;
}
