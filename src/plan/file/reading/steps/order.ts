import type { Step } from "../../../plan.ts";
import type { Draft } from "./read-steps.ts";

const PARALLEL = /\[P\]|(?:^|\s)\(P\)(?:\s|$)/;
const NAME = "(?:T\\d{2,4}[a-z]?|(?:(?:tasks?|steps?) |#)?\\d{1,3}(?:\\.\\d{1,3})*)(?![\\w%])";
const DEPENDS = new RegExp(
  `\\b(?:depends(?: on)?|blocked by):? (${NAME}(?:(?:, ?| and |, and | & | ?[-–] ?)${NAME}){0,50})`,
  "gi",
);

/**
 * Sets `after` from `[P]` and "depends on". Neighbours with `[P]` under one heading wait for all that stands before
 * them, but not for each other. Any other step still waits for all earlier ones: its author did not call it parallel.
 * Returns the lines of the steps that depend on a later one, which `after` cannot say.
 */
export function orderByMarks(steps: Step[], drafts: Draft[], idOf: (name: string) => string): number[] {
  const positions = new Map(steps.map(({ id }, index) => [id, index]));
  const forward: number[] = [];
  // The steps that nothing waits for yet. To wait for them is to wait for all so far.
  let latest: string[] = [];
  let beforeGroup: string[] = [];
  for (const [index, step] of steps.entries()) {
    const draft = drafts[index] as Draft;
    const inTitle = namedIn(draft.written ?? "", steps, (name) => positions.get(idOf(name)));
    const inFields = draft.after?.names.flatMap((name) => positions.get(idOf(name)) ?? []) ?? [];
    if ([...inTitle, ...inFields].some((position) => position > index)) forward.push(draft.line);
    const needs = inTitle.flatMap((position) => (position < index ? (steps[position]?.id ?? []) : []));
    const previous = drafts[index - 1];
    if (!isParallel(previous) || previous?.group !== draft.group || !isParallel(draft)) beforeGroup = latest;
    const isUnderstood = step.after !== undefined || draft.after === undefined;
    if (isParallel(draft) && isUnderstood) step.after = [...new Set([...beforeGroup, ...needs, ...(step.after ?? [])])];
    else if (needs.length > 0) step.after = [...new Set([...needs, ...(step.after ?? latest)])];
    const awaited = new Set(step.after ?? latest);
    latest = [...latest.filter((id) => !awaited.has(id)), step.id];
  }
  return forward;
}

function isParallel(draft: Draft | undefined): boolean {
  return PARALLEL.test(draft?.written ?? "");
}

/** The positions of the steps that a title depends on. `T003-T005` names all from one to the other. */
function namedIn(title: string, steps: Step[], positionOf: (name: string) => number | undefined): number[] {
  const entries = [...title.matchAll(DEPENDS)].flatMap(([, list = ""]) => list.split(/,? and |, ?| & /));
  return entries.flatMap((entry) => {
    const [from, to = from] = entry.split(/ ?[-–] ?/).map(positionOf);
    return from === undefined || to === undefined ? [] : [...steps.keys()].slice(from, to + 1);
  });
}
