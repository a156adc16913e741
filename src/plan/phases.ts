import { isFinished, type Plan, PlanError, type Step } from "./plan.ts";

export interface Phase {
  title: string;
  steps: Step[];
}

/** The "3" of "Phase 3: Core", "Этап 3" or "3. Core", and the "3.1" of "Phase 3.1: Setup". */
const NUMBER_IN_TITLE = /^[^\p{L}\p{N}]*(?:\p{L}+\s+|[^\p{ASCII}\p{N}]+)?(\d+(?:\.\d+)*[a-z]?)(?![\dA-Za-z])/u;
const MOST_NAMED = 20;

/** Each step's phase. A step that names none, such as one that was added later, is in that of the step before it. */
export function phaseTitles({ steps }: Pick<Plan, "steps">): (string | undefined)[] {
  let title: string | undefined;
  return steps.map(({ phase }) => (title = phase ?? title));
}

/** In the order in which they begin. */
export function phasesOf(plan: Pick<Plan, "steps">): Phase[] {
  const titles = phaseTitles(plan);
  const phases = new Map<string, Phase>();
  for (const [index, step] of plan.steps.entries()) {
    const title = titles[index];
    if (title === undefined) continue;
    const phase = phases.get(title) ?? { title, steps: [] };
    phase.steps.push(step);
    phases.set(title, phase);
  }
  return [...phases.values()];
}

export function nextPhase(plan: Plan): Phase | undefined {
  return phasesOf(plan).find(({ steps }) => !steps.every(isFinished));
}

/** By title, by number, by words that only its title has, or `next` for the first that has steps left. */
export function findPhase(plan: Plan, given: string): Phase {
  const phases = phasesOf(plan);
  if (phases.length === 0)
    throw new PlanError("The plan has no phases. To run a part of it, name a step to stop after.");
  const name = given.trim().toLowerCase();
  const fitting = [
    phases.filter(({ title }) => title === given),
    name === "next" ? [nextPhase(plan) ?? phases.at(-1) ?? []].flat() : [],
    phases.filter((phase) => numberOfPhase(phases, phase) === name),
    /^[\d.]*$/.test(name) ? [] : phases.filter(({ title }) => title.toLowerCase().includes(name)),
  ].find((found) => found.length > 0);
  if (fitting?.length === 1 && fitting[0]) return fitting[0];
  const titles = (fitting ?? phases).map(({ title }) => `"${title}"`);
  const list = titles.slice(0, MOST_NAMED).join(", ") + (titles.length > MOST_NAMED ? " and more" : "");
  throw new PlanError(
    fitting ? `"${given}" fits several phases: ${list}.` : `The plan has no phase "${given}". It has ${list}.`,
  );
}

/** Its author's number. Only where no title has one do the places count, so that "2" never means "Phase 1". */
function numberOfPhase(phases: Phase[], phase: Phase): string | undefined {
  const written = ({ title }: Phase): string | undefined => NUMBER_IN_TITLE.exec(title)?.[1];
  return phases.some(written) ? written(phase) : `${phases.indexOf(phase) + 1}`;
}

/** The steps that a run may start: those of `phase`, up to `until`. Where either has been removed there are none. */
export function stepsInReach(plan: Plan, { until, phase }: { until?: string; phase?: string }): Step[] {
  const { steps } = plan;
  const upTo = until === undefined ? steps : steps.slice(0, steps.findIndex(({ id }) => id === until) + 1);
  if (phase === undefined) return upTo;
  const titles = phaseTitles(plan);
  return upTo.filter((_, index) => titles[index] === phase);
}
