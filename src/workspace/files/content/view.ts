/**
 * The model sees a view of a file: no BOM, "\n" for each line end, and U+FFFD for each byte that is no character.
 * It edits the view, and this module carries the edit over to the raw text.
 */
import { diffArrays } from "diff";

const BOM = "\ufeff";
const MAX_DIFFERING_LINES = 2000;

/** Puts `text` in place of the view's characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function viewOf(raw: string): string {
  const body = raw.startsWith(BOM) ? raw.slice(1) : raw;
  return normalised(endsLinesWithCr(body) ? body.replaceAll("\r", "\n") : body);
}

/** Text with the line ends and characters of a view. */
export function normalised(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/\p{Cs}/gu, "\ufffd");
}

/** Applies splices, which are in order and do not overlap. Whatever they leave as it was keeps its raw form. */
export function spliced({ raw, view }: { raw: string; view: string }, splices: Splice[]): string {
  const rawOffset = offsetMapper(raw);
  const lineEndAt = lineEndFinder(raw);
  let result = "";
  let copied = 0;
  for (const splice of splices) {
    const { start, end, text } = narrowed(view, splice);
    const [from, to] = [rawOffset(start), rawOffset(end)];
    result += raw.slice(copied, from) + inStyleOf(raw.slice(from, to), text, lineEndAt(from));
    copied = to;
  }
  return result + raw.slice(copied);
}

/** The raw text that has this content in the file's style. A file with no line end yet has no style to keep. */
export function rewritten(file: { raw: string; view: string }, content: string): string {
  if (!file.view.includes("\n") && !file.raw.startsWith(BOM)) return content.replace(/\p{Cs}/gu, "\ufffd");
  return spliced(file, [{ start: 0, end: file.view.length, text: viewOf(content) }]);
}

function endsLinesWithCr(raw: string): boolean {
  return !raw.includes("\n") && raw.includes("\r");
}

/** Leaves out the start and the end that the old and the new text share. */
function narrowed(view: string, { start, end, text }: Splice): Splice {
  const shortest = Math.min(end - start, text.length);
  let head = 0;
  while (head < shortest && view[start + head] === text[head]) head++;
  let tail = 0;
  while (head + tail < shortest && view[end - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}

/** Turns offsets in the view, asked for in rising order, into offsets in the raw text. */
function offsetMapper(raw: string): (offset: number) => number {
  let hidden = raw.startsWith(BOM) ? 1 : 0;
  let next = raw.indexOf("\r\n");
  return (offset) => {
    for (; next >= 0 && next < offset + hidden; next = raw.indexOf("\r\n", next + 2)) hidden++;
    return offset + hidden;
  };
}

/** Gives the end of the line at each raw offset, asked for in rising order. An unended last line gets the previous line's. */
function lineEndFinder(raw: string): (offset: number) => string {
  if (endsLinesWithCr(raw)) return () => "\r";
  const last = raw.lastIndexOf("\n");
  let next = -1;
  return (offset) => {
    if (next < offset) next = offset > last ? last : raw.indexOf("\n", offset);
    return raw[next - 1] === "\r" ? "\r\n" : "\n";
  };
}

/** The lines of `text` that were in `old` keep their raw form, and the new ones end in `lineEnd`. */
function inStyleOf(old: string, text: string, lineEnd: string): string {
  const fresh = (lines: string): string => lines.replaceAll("\n", lineEnd);
  if (lineEnd === "\r" || fresh(normalised(old)) === old) return fresh(text);
  const oldLines = old.split(/(?<=\n)/);
  const parts = diffArrays(oldLines.map(normalised), text.split(/(?<=\n)/), { maxEditLength: MAX_DIFFERING_LINES });
  if (!parts) return fresh(text);
  let result = "";
  let line = 0;
  for (const { added, removed, value } of parts) {
    if (added) result += fresh(value.join(""));
    else if (!removed) result += oldLines.slice(line, line + value.length).join("");
    if (!added) line += value.length;
  }
  return result;
}
