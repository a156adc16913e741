import { matchField } from "../../syntax.ts";
import type { Block } from "../markdown/block.ts";
import type { Style } from "../markdown/markers.ts";
import { LAST_MARKDOWN_LEVEL, type Section } from "../markdown/outline.ts";
import { STEP_WORD } from "../markdown/words.ts";

/** The steps of a section that is known to hold some. */
export function stepsUnder(section: Section): Block[] {
  const parts = section.parts.filter(isWork);
  if (parts.some(isNumbered)) return parts.filter(holdsNumbered).flatMap(stepsOfPart);
  const list = listIn(section);
  const headed = parts.filter(isMarkdown);
  if (list.length === 0 && headed.length > 1) return headed.flatMap(stepsOfPart);
  const listed = [...list, ...parts.flatMap(listsUnder)];
  if (listed.length > 0) return listed;
  const loose = looseListIn(section);
  return loose.length > 0 ? loose : [section, ...parts].flatMap(bulletsIn);
}

/** A part that holds no list of its own is one step. */
export function stepsOfPart(part: Section): Block[] {
  const role = part.head?.heading.role;
  const whole = part.head ? [part.head] : [];
  if (role === "step") return whole;
  const describesItself = part.head?.marker?.title && isMarkdown(part);
  let inner = listsUnder(part);
  if (part.parts.filter(isWork).some(holdsNumbered)) inner = stepsUnder(part);
  else if (role === "phase") inner = describesItself ? tasksOfPhase(part) : stepsUnder(part);
  return inner.length > 0 ? inner : whole;
}

/** Bullets only describe a phase. Its tasks are its own list, one that is called so, or boxes under all its subheadings. */
function tasksOfPhase(phase: Section): Block[] {
  const called = calledTasks(phase);
  if (called.length > 0) return called;
  const parts = phase.parts.filter(isWork);
  const isChecklist = parts.every((part) => !isMarkdown(part) || boxesUnder(part).length > 0);
  const tasksOf = (part: Section): Block[] => {
    if (part.head?.heading.role === "steps") return listsUnder(part);
    return isChecklist ? boxesUnder(part) : [];
  };
  return [...listIn(phase), ...parts.flatMap(tasksOf)];
}

/** The lines such as `**Task 7: …**`, under whatever subheading. */
function calledTasks(section: Section): Block[] {
  return [...labelled(section).filter(({ marker }) => marker?.word === "task"), ...section.parts.flatMap(calledTasks)];
}

/** Where most phases are one step each, a numbered list in one of the others is its details. */
export function evenPhases(root: Section, starts: Block[]): Block[] {
  const chosen = new Set(starts.map(({ line }) => line));
  const phasesIn = (section: Section): Section[] => (isPhase(section) ? [section] : section.parts.flatMap(phasesIn));
  const phases = phasesIn(root);
  const listing = phases.filter(({ head }) => head && !chosen.has(head.line));
  if (listing.length * 2 > phases.length) return starts;
  const heads = new Map(
    listing.flatMap((phase) => tasksOfPhase(phase).map((item) => [item.line, isBox(item) ? item : phase.head])),
  );
  return starts.map((start) => heads.get(start.line) ?? start);
}

export function boxesUnder(section: Section, title?: Block): Block[] {
  const parts = section.parts.filter((part) => isWork(part) || part.head?.line === title?.line);
  return [...section.items.filter(isBox), ...parts.flatMap((part) => boxesUnder(part, title))];
}

function listsUnder(section: Section): Block[] {
  return [...listIn(section), ...section.parts.filter(isWork).flatMap(listsUnder)];
}

/** The section's own numbered or ticked items. Where styles mix, the first style marks the steps and the others are details. */
export function listIn(section: Section): Block[] {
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

export function labelled(section: Section): Block[] {
  const labels = section.items.filter(
    ({ marker }) => marker.style === "label" || (marker.style === "bullet" && STEP_WORD.test(marker.word ?? "")),
  );
  // Where labels nest, as `Step 1` under `Task 1`, the outer ones are the plan's steps.
  return labels.filter(({ marker }) => marker.word === labels[0]?.marker.word);
}

/** A list in a style that prose can match by chance, so a single such line does not count. */
export function looseListIn(section: Section): Block[] {
  const styles: Style[] = ["outline", "row", "letter"];
  const lists = styles.map((style) => section.items.filter(({ marker }) => marker.style === style));
  return lists.find((list) => list.length > 1) ?? [];
}

export function bulletsIn(section: Section): Block[] {
  return section.items.filter(({ marker, line }) => marker.style === "bullet" && !matchField(line.text));
}

export function isWork({ head }: Section): boolean {
  return head?.heading.role !== "aside" && head?.heading.role !== "background" && head?.heading.role !== "later";
}

export function isBox({ marker, heading }: Block): boolean {
  return !heading && marker?.status !== undefined;
}

function isMarkdown({ head }: Section): boolean {
  return (head?.heading.level ?? 0) <= LAST_MARKDOWN_LEVEL;
}

export function isPhase(section: Section): boolean {
  return section.head?.heading.role === "phase" && isMarkdown(section);
}

export function isLabelled({ marker }: Block): boolean {
  return marker?.style === "label";
}

function isNumbered({ head }: Section): boolean {
  return head?.heading.role === "step" || head?.heading.role === "phase";
}

function holdsNumbered(section: Section): boolean {
  return isNumbered(section) || section.parts.filter(isWork).some(holdsNumbered);
}

export function hasStepsHeading(section: Section): boolean {
  return section.head?.heading.role === "steps" || section.parts.some(hasStepsHeading);
}
