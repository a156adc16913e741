import type { Step } from "../plan.ts";

/**
 * Finds steps again in a file that may have been edited, by their ids. An id alone proves nothing, since ids that come
 * from a step's place or number shift when one is added. A step that cannot be told for sure is left out.
 */
export function matchSteps<Found extends { step: Step }>(steps: Step[], inFile: Found[]): Map<string, Found> {
  const pairs = new Map<string, Found>();
  const pair = (keyOf: (step: Step) => string, fits: (a: Step, b: Step) => boolean = () => true): void => {
    const taken = new Set(pairs.values());
    const free = groupBy(
      inFile.filter((found) => !taken.has(found)),
      ({ step }) => keyOf(step),
    );
    for (const [key, wanted] of groupBy(
      steps.filter(({ id }) => !pairs.has(id)),
      keyOf,
    )) {
      const found = free.get(key);
      // Namesakes are paired in order, provided that none has come or gone.
      if (found?.length !== wanted.length) continue;
      for (const [index, step] of wanted.entries()) {
        const other = found[index];
        if (other && fits(step, other.step)) pairs.set(step.id, other);
      }
    }
  };
  pair(({ title, phase = "" }) => `${phase}\n${title}`);
  pair(({ title }) => title);
  pair(({ id }) => id, sharesMostWords);
  return pairs;
}

function sharesMostWords(a: Step, b: Step): boolean {
  const wordsOf = ({ title }: Step): Set<string> =>
    new Set(title.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+/gu));
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return (
    shared > 0 && (shared === Math.min(ours.size, theirs.size) || shared >= 0.75 * Math.max(ours.size, theirs.size))
  );
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}
