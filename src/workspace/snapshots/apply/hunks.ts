import { formatPatch, OMIT_HEADERS, type StructuredPatchHunk, structuredPatch } from "diff";
import { lineAt } from "../../files/content/matches.ts";
import { linesOf, MAX_EDIT_LINES } from "./merge.ts";

const CONTEXT = 3;

/**
 * The hunks between two texts that differ. Only what lies between their common first and last lines is compared, so a
 * small edit of a large file costs little memory.
 */
export function hunks(was: string, now: string): string {
  const head = commonHead(was, now);
  const tail = commonTail(was.slice(head), now.slice(head));
  const found = compare(was.slice(head, was.length - tail), now.slice(head, now.length - tail));
  const skipped = lineAt(was, head) - 1;
  const placed = found.map((hunk, index) => {
    const above = index === 0 ? lastLines(was.slice(0, head)) : [];
    const below = index === found.length - 1 ? firstLines(was.slice(was.length - tail), lackingContext(hunk)) : [];
    const added = above.length + below.length;
    return {
      oldStart: hunk.oldStart + skipped - above.length,
      newStart: hunk.newStart + skipped - above.length,
      oldLines: hunk.oldLines + added,
      newLines: hunk.newLines + added,
      lines: [...signed(" ", above), ...hunk.lines, ...signed(" ", below)],
    };
  });
  const names = { oldFileName: "", newFileName: "", oldHeader: undefined, newHeader: undefined };
  return formatPatch({ ...names, hunks: placed }, OMIT_HEADERS);
}

/** Where too many lines differ, one hunk replaces them all. */
function compare(was: string, now: string): StructuredPatchHunk[] {
  const options = { context: CONTEXT, maxEditLength: MAX_EDIT_LINES };
  const patch = was && now ? structuredPatch("", "", was, now, undefined, undefined, options) : undefined;
  if (patch) return patch.hunks;
  const [removed, added] = [linesOf(was), linesOf(now)];
  const lines = [...signed("-", removed), ...signed("+", added)];
  return [{ oldStart: 1, newStart: 1, oldLines: removed.length, newLines: added.length, lines }];
}

/** The length of the whole lines with which both texts start. */
function commonHead(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length).lastIndexOf("\n") + 1;
}

/** The length of the whole lines with which both texts end. */
function commonTail(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[a.length - 1 - length] === b[b.length - 1 - length]) length++;
  if ([a, b].every((text) => (text[text.length - 1 - length] ?? "\n") === "\n")) return length;
  const end = a.indexOf("\n", a.length - length);
  return end < 0 ? 0 : a.length - end - 1;
}

function lackingContext({ lines }: StructuredPatchHunk): number {
  return CONTEXT - (lines.length - 1 - lines.findLastIndex((line) => /^[+-]/.test(line)));
}

function firstLines(text: string, count: number): string[] {
  let end = 0;
  for (let line = 0; line < count; line++) end = text.indexOf("\n", end) + 1 || text.length;
  return linesOf(text.slice(0, end));
}

/** `text` must end in a newline. */
function lastLines(text: string): string[] {
  let start = text.length;
  for (let line = 0; line < CONTEXT && start > 0; line++) start = text.slice(0, start - 1).lastIndexOf("\n") + 1;
  return linesOf(text.slice(start));
}

function signed(sign: string, lines: string[]): string[] {
  return lines.flatMap((line) =>
    line.endsWith("\n") ? sign + line.slice(0, -1) : [sign + line, "\\ No newline at end of file"],
  );
}
