import { matchField } from "../syntax.ts";
import type { Style } from "./markers.ts";
import { type Block, LAST_MARKDOWN_LEVEL, type Section } from "./outline.ts";
import { STEP_WORD } from "./words.ts";

/** The evidence that a series is the plan's steps, weakest first. Only the series with the strongest evidence are taken. */
const EVIDENCE = [
  "list in background",
  "list for later",
  "table or letters",
  "bullets of a plan",
  "list",
  "list of a plan",
  "numbered headings",
  "bullets of steps",
  "list of steps",
  "labels",
] as const;

interface Series {
  evidence: (typeof EVIDENCE)[number];
  starts: Block[];
}

export interface Choice {
  /** The blocks at which steps start, in order. */
  starts: Block[];
  /** Whether the author called them steps, or numbered them as headings. */
  sure: boolean;
  /** The first blocks of the other lists that could have been meant. */
  rivals: Block[];
}

/** `title` is the document's heading, which says nothing of its parts. */
export function chooseSteps(root: Section, title: Block | undefined): Choice {
  const found = seriesIn(root, title).filter(({ starts }) => starts.length > 0);
  const rank = ({ evidence }: Series): number => EVIDENCE.indexOf(evidence);
  const best = found.reduce((most, series) => Math.max(most, rank(series)), 0);
  if (EVIDENCE[best] === "list in background" && hasStepsHeading(root)) return { starts: [], sure: false, rivals: [] };
  const chosen = found.flatMap((series) => (rank(series) === best ? series.starts : []));
  // A checklist goes on under any heading that is not an aside.
  const isChecklist = chosen.length > 0 && chosen.every(isBox);
  const starts = [...new Set(isChecklist ? [...chosen, ...boxesUnder(root, title)] : chosen)];
  return {
    starts: starts.sort((a, b) => a.line.number - b.line.number),
    sure: best >= EVIDENCE.indexOf("numbered headings"),
    rivals: found.flatMap((series) => (rank(series) >= EVIDENCE.indexOf("list") ? series.starts.slice(0, 1) : [])),
  };
}

function seriesIn(section: Section, title: Block | undefined): Series[] {
  const { head } = section;
  const isTitle = !head || head.line === title?.line;
  const role = isTitle ? "other" : head.heading.role;
  if (role === "aside") return [];
  // A numbered heading over phases is a chapter.
  if (role === "step" && !section.parts.some(isPhase))
    return [
      {
        evidence: STEP_WORD.test(head?.marker?.word ?? "") ? "labels" : "numbered headings",
        starts: stepsOfPart(section),
      },
    ];
  if (role === "phase") return [{ evidence: "labels", starts: stepsOfPart(section) }];

  const inner = section.parts.flatMap((part) => seriesIn(part, title));
  const labels: Series = { evidence: "labels", starts: labelled(section) };
  if (labels.starts.length > 1) return [labels, ...inner.filter(({ evidence }) => evidence === "labels")];
  const list = listIn(section);
  switch (role) {
    case "steps":
    case "plan": {
      const starts = stepsUnder(section);
      const weak = starts.every(({ marker }) => marker?.style === "bullet");
      const evidence = `${weak ? "bullets" : "list"} of ${role === "steps" ? "steps" : "a plan"}` as const;
      return [{ evidence: starts.some(isLabelled) && starts.length > 1 ? "labels" : evidence, starts }, ...inner];
    }
    case "later":
      return [{ evidence: "list for later", starts: stepsUnder(section) }, ...inner];
    case "background":
      return [{ evidence: "list in background", starts: list }, ...inner];
    case "step":
    case "other": {
      const ofPlan = head?.heading.role === "plan" || head?.heading.role === "steps";
      const onlyBullets = isTitle && section.parts.length === 0;
      return [
        { evidence: "list", starts: list },
        { evidence: "table or letters", starts: looseListIn(section) },
        {
          evidence: ofPlan ? "bullets of a plan" : "list in background",
          starts: ofPlan || onlyBullets ? bulletsIn(section) : [],
        },
        ...inner,
      ];
    }
  }
}

/** The steps of a section that is known to hold some. */
function stepsUnder(section: Section): Block[] {
  const parts = section.parts.filter(isWork);
  if (parts.some(isNumbered)) return parts.filter(holdsNumbered).flatMap(stepsOfPart);
  const list = listIn(section);
  const headed = parts.filter((part) => (part.head?.heading.level ?? 0) <= LAST_MARKDOWN_LEVEL);
  if (list.length === 0 && headed.length > 1) return headed.flatMap(stepsOfPart);
  const listed = [...list, ...parts.flatMap(listsUnder)];
  if (listed.length > 0) return listed;
  const loose = looseListIn(section);
  return loose.length > 0 ? loose : [section, ...parts].flatMap(bulletsIn);
}

/** A part that holds no list of its own is one step. */
function stepsOfPart(part: Section): Block[] {
  const role = part.head?.heading.role;
  const whole = part.head ? [part.head] : [];
  if (role === "step") return whole;
  const describesItself = part.head?.marker?.title && part.head.heading.level <= LAST_MARKDOWN_LEVEL;
  let inner = listsUnder(part);
  if (part.parts.filter(isWork).some(holdsNumbered)) inner = stepsUnder(part);
  else if (role === "phase") inner = describesItself ? tasksOfPhase(part) : stepsUnder(part);
  return inner.length > 0 ? inner : whole;
}

/** Bullets and subheadings only describe a phase. Its tasks are its own list, one that is called so, or boxes. */
function tasksOfPhase(phase: Section): Block[] {
  const parts = phase.parts.filter(isWork);
  const lists = parts.map((part) => (part.head?.heading.role === "steps" ? listsUnder(part) : boxesUnder(part)));
  return [...listIn(phase), ...lists.flat()];
}

function boxesUnder(section: Section, title?: Block): Block[] {
  const parts = section.parts.filter((part) => isWork(part) || part.head?.line === title?.line);
  return [...section.items.filter(isBox), ...parts.flatMap((part) => boxesUnder(part, title))];
}

function listsUnder(section: Section): Block[] {
  return [...listIn(section), ...section.parts.filter(isWork).flatMap(listsUnder)];
}

/** The section's own numbered or ticked items. Where styles mix, the first style marks the steps and the others are details. */
function listIn(section: Section): Block[] {
  const labels = labelled(section);
  if (labels.length > 1) return labels;
  const styles: Style[] = ["bold number", "number", "box"];
  const first = section.items.find(({ marker }) => styles.includes(marker.style));
  if (!first || (labels[0] && labels[0].line.number < first.line.number)) return labels;
  const { style } = first.marker;
  // A list is still one list if its numbers are bold only here and there, or a box was added without a number.
  let expected = Number(first.marker.count);
  let restarted = false;
  return section.items.filter(({ marker }) => {
    const continues = marker.style.endsWith("number") && style.endsWith("number") && Number(marker.count) === expected;
    const ticked = marker.status !== undefined && first.marker.status !== undefined;
    if (marker.style !== style && !ticked && !(continues && !restarted)) {
      restarted ||= marker.style === "number";
      return false;
    }
    expected++;
    return true;
  });
}

function labelled(section: Section): Block[] {
  const labels = section.items.filter(
    ({ marker }) => marker.style === "label" || (marker.style === "bullet" && STEP_WORD.test(marker.word ?? "")),
  );
  // Where labels nest, as `Step 1` under `Task 1`, the outer ones are the plan's steps.
  return labels.filter(({ marker }) => marker.word === labels[0]?.marker.word);
}

/** A list in a style that prose can match by chance, so a single such line does not count. */
function looseListIn(section: Section): Block[] {
  const styles: Style[] = ["outline", "row", "letter"];
  const lists = styles.map((style) => section.items.filter(({ marker }) => marker.style === style));
  return lists.find((list) => list.length > 1) ?? [];
}

function bulletsIn(section: Section): Block[] {
  return section.items.filter(({ marker, line }) => marker.style === "bullet" && !matchField(line.text));
}

function isWork({ head }: Section): boolean {
  return head?.heading.role !== "aside" && head?.heading.role !== "background" && head?.heading.role !== "later";
}

function isBox({ marker, heading }: Block): boolean {
  return !heading && marker?.status !== undefined;
}

function isPhase({ head }: Section): boolean {
  return head?.heading.role === "phase" && head.heading.level <= LAST_MARKDOWN_LEVEL;
}

function isLabelled({ marker }: Block): boolean {
  return marker?.style === "label";
}

function isNumbered({ head }: Section): boolean {
  return head?.heading.role === "step" || head?.heading.role === "phase";
}

function holdsNumbered(section: Section): boolean {
  return isNumbered(section) || section.parts.filter(isWork).some(holdsNumbered);
}

function hasStepsHeading(section: Section): boolean {
  return section.head?.heading.role === "steps" || section.parts.some(hasStepsHeading);
}
