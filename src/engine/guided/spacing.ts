import type { Step } from "../../plan/plan.ts";
import { wordsOf } from "./omissions.ts";

const ABOUT_SPACING = /spac(e|ing)|indent|format|align|\btabs?\b/i;
const GAP = /\S {2,}[^\s#]/;
/** Quoted text, to be passed over, or a run of spaces that is not before a comment. */
const DOUBLED = /("[^"]*"|'[^']*'|`[^`]*`)| {2,}(?=[^\s#])/g;

/**
 * Undoes the stray spaces that a small model adds as it copies: they swell the diff, and break YAML and Python. A line
 * that was there keeps its spacing. An indent that is off by one is mended on new lines too, so that blocks stay even.
 */
export function withOldSpacing(step: Step, was: string, content: string): string {
  if (ABOUT_SPACING.test(wordsOf(step))) return content;
  const known = new Map<string, string[]>();
  for (const line of was.split("\n")) known.set(wordsIn(line), [...(known.get(wordsIn(line)) ?? []), line]);
  known.delete("");
  const lines = content.split("\n");

  const mended = new Map<string, string>();
  for (const line of lines) {
    const indent = indentOf(line);
    const indents = known.get(wordsIn(line))?.map(indentOf) ?? [];
    const near = indents.find((old) => Math.abs(old.length - indent.length) === 1 && !`${old}${indent}`.includes("\t"));
    if (near !== undefined && !indents.includes(indent) && indent.length % 2 === 1) mended.set(indent, near);
  }
  // New lines lose their double spaces only where the file had none, and the model has put some into a copied line.
  const doubles = !GAP.test(was) && lines.some((line) => GAP.test(line) && known.has(wordsIn(line)));
  return lines
    .map((line) => {
      const indent = indentOf(line);
      const twins = known.get(wordsIn(line)) ?? [
        doubles ? line.trimStart().replace(DOUBLED, (run, quoted) => (quoted ? run : " ")) : line,
      ];
      const twin = twins.find((old) => old.trimStart() === line.trimStart()) ?? twins[0] ?? line;
      return (mended.get(indent) ?? indent) + twin.trimStart();
    })
    .join("\n");
}

export function wordsIn(line: string): string {
  return line.trim().replace(/\s+/g, " ");
}

function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}
