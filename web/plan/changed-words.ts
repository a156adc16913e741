import { type Change, diffWordsWithSpace } from "diff";

/** Texts that differ in more words and spaces than this take too long to compare. */
const MAX_EDITS = 600;
/** Below this share of common text, single words would be harder to read than the two texts. */
const LEAST_KEPT = 0.6;
/** About how many characters stay on each side of a change. */
const CONTEXT = 40;

export interface Words {
  kind: "added" | "removed" | "kept";
  text: string;
}

/** A change, with the unchanged text before it. */
interface Phrase {
  before: string;
  removed: string;
  added: string;
}

/** Every word that differs, with a few around it. Returns nothing for texts that have too little in common. */
export function changedWords(was: string, now: string): Words[] | undefined {
  const parts = diffWordsWithSpace(was, now, { maxEditLength: MAX_EDITS });
  const kept = parts?.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.value.length), 0) ?? 0;
  if (!parts || kept < Math.min(was.length, now.length) * LEAST_KEPT) return undefined;
  if (was === now) return [{ kind: "kept", text: now }];
  const phrases = inPhrases(parts);
  return phrases.flatMap(({ before, removed, added }, index): Words[] => {
    const words: Words[] = [
      { kind: "kept", text: shortened(before, index > 0, removed + added !== "") },
      { kind: "removed", text: removed },
      { kind: "added", text: added },
    ];
    return words.filter(({ text }) => text);
  });
}

/** Joins changes that only a space parts, so that "one day" becomes "an hour" as a whole, and not word by word. */
function inPhrases(parts: Change[]): Phrase[] {
  const phrases: Phrase[] = [];
  for (const [index, { added, removed, value }] of parts.entries()) {
    const last = phrases.at(-1);
    const joins = last && value === " " && index < parts.length - 1;
    if (!added && !removed && !joins) {
      phrases.push({ before: value, removed: "", added: "" });
      continue;
    }
    const phrase = last ?? { before: "", removed: "", added: "" };
    if (!last) phrases.push(phrase);
    if (!added) phrase.removed += value;
    if (!removed) phrase.added += value;
  }
  return phrases;
}

/** The ends of an unchanged stretch that touch a change, cut between words. */
function shortened(text: string, afterChange: boolean, beforeChange: boolean): string {
  const letters = [...text];
  if (letters.length < CONTEXT * 3) return text;
  const start = letters
    .slice(0, CONTEXT)
    .join("")
    .replace(/\s+\S*$/, "");
  const end = letters
    .slice(-CONTEXT)
    .join("")
    .replace(/^\S*\s+/, "");
  return `${afterChange ? `${start} ` : ""}…${beforeChange ? ` ${end}` : ""}`;
}
