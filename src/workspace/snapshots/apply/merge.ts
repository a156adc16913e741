import { diffArrays } from "diff";
import { inLines, say, type Words } from "../../../text/messages/index.ts";
import { clip } from "../../../text/text.ts";
import { type Codec, codecFor } from "../../files/content/codec.ts";

/** Past this many differing lines a diff takes too long, and the stretch counts as rewritten. */
export const MAX_EDIT_LINES = 4000;
/** How many clashes of a file are shown, and how many characters of each side. */
const SHOWN = { clashes: 5, characters: 500 };

/** Line ends are plain bytes in every encoding but UTF-16 and UTF-32, so all the others merge alike, even mixed. */
const BYTES: Codec = {
  name: "bytes",
  decode: (bytes) => bytes.toString("latin1"),
  encode: (text) => Buffer.from(text, "latin1"),
};

type Merge = { merged: Buffer } | { conflict: Words };

/** The base's lines from `start` up to `end` are replaced by `lines`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** The hunks of both sides that affect one range of the base's lines. */
interface Stretch {
  start: number;
  end: number;
  now: Hunk[];
  wanted: Hunk[];
}

interface MergeConflict {
  /** Counted in the file as it is now. */
  line: number;
  have: string[];
  want: string[];
}

/** Makes the change from `base` to `wanted` in `now`, by lines. Every byte of the result comes from one of the three. */
export async function merge(base: Buffer, now: Buffer, wanted: Buffer): Promise<Merge> {
  const [first, present, last] = [base, now, wanted].map(codecFor);
  if (!first || !present || !last) return { conflict: say("conflict_binary") };
  const units = unitsOf(present);
  if (unitsOf(first).name !== units.name || unitsOf(last).name !== units.name)
    return { conflict: say("conflict_encoding") };
  const linesIn = (bytes: Buffer): string[] => linesOf(units.decode(bytes));
  const { lines, conflicts } = mergeLines(linesIn(base), linesIn(now), linesIn(wanted));
  if (conflicts.length === 0) return { merged: units.encode(lines.join("")) };
  const show = (side: string[], codec: Codec): Words => quoted(codec.decode(units.encode(side.join(""))));
  const shown = conflicts
    .slice(0, SHOWN.clashes)
    .map(({ line, have, want }) =>
      say("conflict_lines", { line: `${line}`, now: show(have, present), wanted: show(want, last) }),
    );
  const count = conflicts.length - shown.length;
  return { conflict: inLines(count > 0 ? [...shown, say("conflict_more", { count })] : shown) };
}

/** Each line keeps its end. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function unitsOf(codec: Codec): Codec {
  return /^UTF-(16|32)/.test(codec.name) ? codec : BYTES;
}

function mergeLines(base: string[], now: string[], wanted: string[]): { lines: string[]; conflicts: MergeConflict[] } {
  const pieces: string[][] = [];
  const conflicts: MergeConflict[] = [];
  let done = 0;
  let shift = 0;
  for (const stretch of stretches(hunks(base, now), hunks(base, wanted))) {
    const have = patched(base, stretch, stretch.now);
    const want = patched(base, stretch, stretch.wanted);
    if (stretch.now.length > 0 && stretch.wanted.length > 0 && have.join("") !== want.join(""))
      conflicts.push({ line: stretch.start + shift + 1, have, want });
    pieces.push(base.slice(done, stretch.start), stretch.wanted.length > 0 ? want : have);
    done = stretch.end;
    shift += have.length - (stretch.end - stretch.start);
  }
  return { lines: [...pieces, base.slice(done)].flat(), conflicts };
}

function hunks(base: string[], other: string[]): Hunk[] {
  const parts = diffArrays(base, other, { maxEditLength: MAX_EDIT_LINES });
  if (!parts) return [rewrite(base, other)];
  const found: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const last = found.at(-1);
    const hunk = last?.end === at ? last : { start: at, end: at, lines: [] };
    if (!added) at += value.length;
    if (!added && !removed) continue;
    if (hunk !== last) found.push(hunk);
    if (added) hunk.lines = hunk.lines.concat(value);
    hunk.end = at;
  }
  return found;
}

/** One hunk for all that lies between the common head and the common tail. */
function rewrite(base: string[], other: string[]): Hunk {
  const shorter = Math.min(base.length, other.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && base[head] === other[head]) head++;
  while (head + tail < shorter && base.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return { start: head, end: base.length - tail, lines: other.slice(head, other.length - tail) };
}

function stretches(now: Hunk[], wanted: Hunk[]): Stretch[] {
  const sided = [
    ...now.map((hunk) => ({ hunk, side: "now" as const })),
    ...wanted.map((hunk) => ({ hunk, side: "wanted" as const })),
  ].sort((a, b) => a.hunk.start - b.hunk.start || a.hunk.end - b.hunk.end);
  const found: Stretch[] = [];
  for (const { hunk, side } of sided) {
    const last = found.at(-1);
    const rival = last?.[side === "now" ? "wanted" : "now"].at(-1);
    const joins = last && rival && interferes(rival, hunk);
    const stretch = joins ? last : { start: hunk.start, end: hunk.end, now: [], wanted: [] };
    if (!joins) found.push(stretch);
    stretch[side].push(hunk);
    stretch.end = Math.max(stretch.end, hunk.end);
  }
  return found;
}

/**
 * Whether two hunks conflict. Overlapping ones do. Adjacent ones do only if both add or both remove lines, which may be
 * the same lines, or if the first ends without a newline.
 */
function interferes(first: Hunk, second: Hunk): boolean {
  if (second.start !== first.end) return second.start < first.end;
  const growth = ({ start, end, lines }: Hunk): number => lines.length - (end - start);
  return growth(first) * growth(second) > 0 || first.lines.at(-1)?.endsWith("\n") === false;
}

function patched(base: string[], { start, end }: Stretch, changes: Hunk[]): string[] {
  const pieces = changes.flatMap((hunk, index) => [
    base.slice(changes[index - 1]?.end ?? start, hunk.start),
    hunk.lines,
  ]);
  return [...pieces, base.slice(changes.at(-1)?.end ?? start, end)].flat();
}

function quoted(text: string): Words {
  if (text === "") return say("conflict_no_lines");
  const lines = linesOf(clip(text, SHOWN.characters));
  return lines.map((line) => `    ${line.replace(/\r?\n$/, "")}`).join("\n");
}
