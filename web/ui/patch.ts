import { diffWordsWithSpace, parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import type { ChangedFile } from "../../src/session/events.ts";

export interface DiffLine {
  /** A `gap` stands for lines left out, and `edited` for changes that someone else made between two of the agent's. */
  kind: "added" | "removed" | "same" | "gap" | "edited";
  /** Its place in the new file, or in the old one if it was removed. */
  number?: number;
  /** With its sign. */
  text: string;
  /** The line that it replaces, or that replaces it, where a run of lines is replaced by as many. */
  counterpart?: string;
}

/** Lines that differ in more words than this are simply different. */
const MAX_WORD_EDITS = 20;

export interface FilePatch extends ChangedFile {
  lines: DiffLine[];
  added: number;
  removed: number;
  /** What it has become, which its lines do not show. */
  became?: "executable" | "ordinary" | "link";
}

/** Each file once, however many parts of the diff are about it. A diff that was cut short gives none. */
export function readPatch(patch: string): FilePatch[] {
  const byPath = new Map<string, StructuredPatch[]>();
  for (const part of partsOf(patch)) {
    const name = part.newFileName === "/dev/null" ? part.oldFileName : part.newFileName;
    const path = name?.replace(/^[ab]\//, "");
    if (path) byPath.set(path, [...(byPath.get(path) ?? []), part]);
  }
  return [...byPath].map(([path, parts]) => {
    const lines = joined(
      parts.map(({ hunks }) => joined(hunks.map(linesOf), { kind: "gap", text: "⋯" })),
      { kind: "edited", text: "⋯" },
    );
    const count = (kind: DiffLine["kind"]): number => lines.filter((line) => line.kind === kind).length;
    const change = parts.at(-1)?.isDelete ? "deleted" : parts[0]?.isCreate ? "added" : "modified";
    return { path, change, became: becameOf(parts), lines, added: count("added"), removed: count("removed") };
  });
}

function becameOf(parts: StructuredPatch[]): FilePatch["became"] {
  const { oldMode, newMode } = parts.findLast((part) => part.newMode) ?? {};
  if (newMode === "120000") return "link";
  if (newMode === "100755") return "executable";
  return oldMode && newMode ? "ordinary" : undefined;
}

function partsOf(patch: string): StructuredPatch[] {
  try {
    return parsePatch(patch);
  } catch {
    return [];
  }
}

function joined(groups: DiffLine[][], between: DiffLine): DiffLine[] {
  return groups.flatMap((lines, index) => (index === 0 ? lines : [between, ...lines]));
}

function linesOf({ lines, oldStart, newStart }: StructuredPatchHunk): DiffLine[] {
  let [was, now] = [oldStart, newStart];
  const numbered = lines.map((text): DiffLine => {
    if (text.startsWith("+")) return { kind: "added", number: now++, text };
    if (text.startsWith("-")) return { kind: "removed", number: was++, text };
    if (text.startsWith("\\")) return { kind: "gap", text };
    was++;
    return { kind: "same", number: now++, text };
  });
  const signs = lines.map((text) => text[0] ?? " ").join("");
  for (const { index, 1: removed = "", 2: added = "" } of signs.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (const [offset, line] of numbered.slice(index, index + 2 * added.length).entries())
      line.counterpart = lines[index + ((offset + added.length) % (2 * added.length))];
  }
  return numbered;
}

/** A line's text, in pieces that are `changed` or shared with `other`. It is one piece if they have little in common. */
export function piecesOf(text: string, other: string | undefined): { value: string; changed: boolean }[] {
  const parts = other === undefined ? [] : (diffWordsWithSpace(other, text, { maxEditLength: MAX_WORD_EDITS }) ?? []);
  const shared = parts.reduce(
    (sum, { added, removed, value }) => sum + (added || removed ? 0 : value.trim().length),
    0,
  );
  if (shared * 3 <= text.trim().length) return [{ value: text, changed: false }];
  return parts.flatMap(({ added, removed, value }) => (removed ? [] : { value, changed: added }));
}
