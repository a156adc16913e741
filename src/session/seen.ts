/**
 * What the model knows of a file, as it is stored: the hash of the content that it last saw and, unless it has all of
 * that in view, a space and how many lines from the top it has.
 */
export type Seen = string;

export const ALL_LINES = Number.POSITIVE_INFINITY;

export function seenAs(hash: string, lines: number): Seen {
  return lines === ALL_LINES ? hash : `${hash} ${lines}`;
}

export function hashIn(seen: Seen): string {
  return seen.split(" ")[0] ?? seen;
}

/** How many lines from the top the model has of the content with this hash. */
export function linesSeen(seen: Seen | undefined, hash: string): number {
  const [known, lines = ALL_LINES] = seen?.split(" ") ?? [];
  return known === hash ? Number(lines) : 0;
}

/** What the model knows once it has also been shown these lines. Lines after a gap do not count. */
export function withLines(
  seen: Seen | undefined,
  hash: string,
  { first, last }: { first: number; last: number },
): Seen {
  const known = linesSeen(seen, hash);
  return seenAs(hash, first <= known + 1 ? Math.max(known, last) : known);
}
