/** A diff in git's form, as one piece for each file. */
export function splitDiff(diff: string): string[] {
  return diff.split(/(?<=\n)(?=diff --git )/);
}
