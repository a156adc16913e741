import type { Block } from "./block.ts";
import { ASIDE_WORD, areChapters, STEP_WORD, topicOf } from "./words.ts";

const MOST_PHASES = 100;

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

/** `### Phase 1 Verification` or `**Phase 1 done**` after `## Phase 1` is about that phase, and no new one. */
function withoutPhaseRemarks(blocks: Block[]): Block[] {
  const levels = new Map<string, number>();
  let latest: string | undefined;
  return blocks.map((block) => {
    const { line, marker, heading } = block;
    if (heading?.role !== "phase") return block;
    const name = `${marker?.word} ${marker?.count}`;
    if (heading.level > (levels.get(name) ?? Infinity) && (name === latest || !line.text.startsWith("#")))
      return { line, heading: { ...heading, role: topicOf(marker?.title ?? "") } };
    levels.set(name, heading.level);
    latest = name;
    return block;
  });
}

/** Where the same phases are listed twice, one list only outlines the other, which has headings, boxes or more text. */
function withoutPhaseOutline(blocks: Block[]): Block[] {
  const phases = blocks.filter(({ heading }) => heading?.role === "phase");
  const again = phases.findIndex((phase, index) => index > 1 && isSamePhase(phase, phases[0] as Block));
  if (again < 0) return blocks;
  const lists = [phases.slice(0, again), phases.slice(again)] as const;
  const opensBoxes = new Set(blocks.filter((_, index) => blocks[index + 1]?.marker?.status));
  const merits = [
    (list: Block[]): number => Number(list.every(({ line }) => line.text.startsWith("#"))),
    (list: Block[]): number => Number(list.every((phase) => opensBoxes.has(phase))),
    (list: Block[]): number => (list.at(-1)?.line.number ?? 0) - (list[0]?.line.number ?? 0),
  ];
  const lead = merits.map((merit) => merit(lists[1]) - merit(lists[0])).find(Boolean) ?? 0;
  const [dropped, kept] = lead > 0 ? lists : [lists[1], lists[0]];
  const repeated = dropped.filter((phase) => kept.slice(0, MOST_PHASES).some((other) => isSamePhase(phase, other)));
  if (repeated.length * 2 <= dropped.length) return blocks;
  const outline = new Set(dropped);
  return blocks.map((block) =>
    block.heading && outline.has(block) ? { line: block.line, heading: { ...block.heading, role: "aside" } } : block,
  );
}

/** They have one number, and their titles start alike. A title that is missing or only a remark fits any. */
function isSamePhase(one: Block, other: Block): boolean {
  const [a, b] = [one, other].map(({ marker }) => /^[^\s(]*/.exec(marker?.title.toLowerCase() ?? "")?.[0]);
  return one.marker?.count === other.marker?.count && (a === b ? a !== "" : !a || !b);
}

/** `## 1. Goals`, `## 2. Steps` number a document's chapters, and `## 1. Setup` over `- [ ] 1.1 …` its phases. */
function classifyNumberedHeadings(blocks: Block[]): Block[] {
  const titles = new Map<number, string[]>();
  const phaseLevels = new Set<number>();
  for (const [index, { heading, marker }] of blocks.entries()) {
    if (!heading || !marker?.count || marker.word) continue;
    if (!titles.get(heading.level)?.push(marker.title)) titles.set(heading.level, [marker.title]);
    const next = blocks[index + 1];
    if (!next?.heading && next?.marker?.count?.startsWith(`${marker.count}.`)) phaseLevels.add(heading.level);
  }
  const chapterLevels = new Set([...titles].flatMap(([level, headings]) => (areChapters(headings) ? [level] : [])));
  return blocks.map((block) => {
    const { line, heading, marker } = block;
    if (!heading || !marker?.count || marker.word) return block;
    if (chapterLevels.has(heading.level)) return { line, heading: { ...heading, role: topicOf(marker.title) } };
    return phaseLevels.has(heading.level) ? { ...block, heading: { ...heading, role: "phase" } } : block;
  });
}
