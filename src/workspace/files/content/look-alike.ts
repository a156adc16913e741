/** How far from the guessed start the texts may really line up. */
const SLACK = 12;
const NAMES: Record<string, string> = {
  " ": "a space",
  "\t": "a tab",
  "\n": "a line break",
  "\u00a0": "a no-break space",
  "\u00ad": "a soft hyphen",
  "\u200b": "a zero-width space",
  "\u202f": "a narrow no-break space",
};

/**
 * Where two texts that line up near `start` first differ, if the eye could miss it: one of the two characters is blank
 * or beyond ASCII. `at` is an offset in `view`.
 */
export function subtleDifference(
  view: string,
  wanted: string,
  start: number,
): { at: number; words: string } | undefined {
  const starts = Array.from({ length: 2 * SLACK + 1 }, (_, index) => start + (index % 2 ? -(index + 1) : index) / 2);
  const [best] = starts
    .filter((from) => from >= 0)
    .map((from) => ({ from, same: commonLength(view, from, wanted) }))
    .sort((a, b) => b.same - a.same);
  if (!best) return undefined;
  const [inFile] = view.slice(best.from + best.same, best.from + best.same + 2);
  const [given] = wanted.slice(best.same, best.same + 2);
  if (!inFile || !given || /^[!-~]{2}$/.test(inFile + given)) return undefined;
  return { at: best.from + best.same, words: `the file has ${nameOf(inFile)} where old_text has ${nameOf(given)}` };
}

/** It never ends in the middle of a character. */
function commonLength(view: string, from: number, wanted: string): number {
  let length = 0;
  for (const character of wanted) {
    if (!view.startsWith(character, from + length)) break;
    length += character.length;
  }
  return length;
}

function nameOf(character: string): string {
  const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  const name = NAMES[character] ?? (/[\p{L}\p{N}\p{P}\p{S}]/u.test(character) ? `"${character}"` : undefined);
  return name ? `${name} (${code})` : code;
}
