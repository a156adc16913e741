/** The place that an arrow, Home or End leads to from `at`. An arrow may lead past either end; other keys lead nowhere. */
export function placeForKey(key: string, at: number, length: number): number | undefined {
  return { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: length - 1 }[key];
}
