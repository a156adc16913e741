import type { Block } from "./outline.ts";
import { ASIDE_WORD, isChapter, STEP_WORD, topicOf } from "./words.ts";

/** Corrects what each heading seemed to be on its own, by the headings around it. */
export function settleRoles(blocks: Block[]): Block[] {
  return classifyNumberedHeadings(withoutPhaseOutline(withoutPhaseRemarks(confirmStepLabels(blocks))));
}

/** An unknown word with a number, such as `Vaihe 1` or `Python 3`, is a step label only if its numbers run 1, 2, …. */
function confirmStepLabels(blocks: Block[]): Block[] {
  const counts = new Set(blocks.map(({ marker }) => `${marker?.word} ${marker?.count}`));
  const labelsSteps = (word: string): boolean =>
    STEP_WORD.test(word) || (!ASIDE_WORD.test(word) && counts.has(`${word} 1`) && counts.has(`${word} 2`));
  return blocks.map((block) => {
    const { line, marker, heading } = block;
    if (marker?.style !== "label" || labelsSteps(marker.word ?? "")) return block;
    if (!heading) return { line };
    return heading.role === "step" ? { line, heading: { ...heading, role: topicOf(heading.text) } } : block;
  });
}

/** `### Phase 1 Verification` under `## Phase 1` is about that phase, and no new one. */
function withoutPhaseRemarks(blocks: Block[]): Block[] {
  let phase: Block | undefined;
  return blocks.map((block) => {
    const { line, marker, heading } = block;
    if (heading?.role !== "phase") return block;
    const repeats = marker?.word === phase?.marker?.word && marker?.count === phase?.marker?.count;
    if (repeats && heading.level > (phase?.heading?.level ?? Infinity))
      return { line, heading: { ...heading, role: topicOf(marker?.title ?? "") } };
    phase = block;
    return block;
  });
}

/** Where the same phases are listed twice, the shorter list only outlines the other. */
function withoutPhaseOutline(blocks: Block[]): Block[] {
  const nameOf = ({ marker }: Block): string => `${marker?.count} ${marker?.title.split(" ", 1)[0]}`.toLowerCase();
  const phases = blocks.filter(({ heading, marker }) => heading?.role === "phase" && marker?.title);
  const again = phases.findIndex((phase, index) => index > 1 && nameOf(phase) === nameOf(phases[0] as Block));
  if (again < 0) return blocks;
  const lists = [phases.slice(0, again), phases.slice(again)] as const;
  const reach = (list: Block[]): number => (list.at(-1)?.line.number ?? 0) - (list[0]?.line.number ?? 0);
  const [short, long] = reach(lists[0]) < reach(lists[1]) ? lists : [lists[1], lists[0]];
  const names = new Set(long.map(nameOf));
  if (short.filter((phase) => names.has(nameOf(phase))).length * 2 <= short.length) return blocks;
  const outline = new Set(short);
  return blocks.map((block) =>
    block.heading && outline.has(block) ? { line: block.line, heading: { ...block.heading, role: "aside" } } : block,
  );
}

/** `## 1. Goals`, `## 2. Steps` number a document's chapters, and `## 1. Setup` over `- [ ] 1.1 …` its phases. */
function classifyNumberedHeadings(blocks: Block[]): Block[] {
  const chapterLevels = new Set<number>();
  const phaseLevels = new Set<number>();
  for (const [index, { heading, marker }] of blocks.entries()) {
    if (!heading || !marker?.count || marker.word) continue;
    if (isChapter(marker.title, marker.count === "1")) chapterLevels.add(heading.level);
    const next = blocks[index + 1];
    if (!next?.heading && next?.marker?.count?.startsWith(`${marker.count}.`)) phaseLevels.add(heading.level);
  }
  return blocks.map((block) => {
    const { line, heading, marker } = block;
    if (!heading || !marker?.count || marker.word) return block;
    if (chapterLevels.has(heading.level)) return { line, heading: { ...heading, role: topicOf(marker.title) } };
    return phaseLevels.has(heading.level) ? { ...block, heading: { ...heading, role: "phase" } } : block;
  });
}
