import { closestCenter, DndContext, type DragEndEvent, PointerSensor, useSensor, useSensors } from "@dnd-kit/core";
import { SortableContext, verticalListSortingStrategy } from "@dnd-kit/sortable";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { reword } from "../../../src/plan/edits.ts";
import { phasesOf, phaseTitles } from "../../../src/plan/phases.ts";
import type { Step } from "../../../src/plan/plan.ts";
import { isLong } from "../../../src/present/outline.ts";
import type { SessionView } from "../../../src/session/view.ts";
import { t } from "../../i18n/index.ts";
import { type Draft, lastKnownStep, strandedRewording } from "../../state/draft.ts";
import { abilitiesIn } from "./abilities.ts";
import { AddStep } from "./add-step.tsx";
import { currentStep, matches } from "./outline.ts";
import { PhaseHeading } from "./phase-heading.tsx";
import { StepRow, type StepRowProps } from "./step-row.tsx";
import { type ListState, useListActions } from "./use-list-actions.ts";

const DRAG = { activationConstraint: { distance: 4 } };
/** Turns off the drag library's English announcements. The list announces moves itself, in the user's language. */
const SILENT = {
  announcements: { onDragStart: quiet, onDragOver: quiet, onDragEnd: quiet, onDragCancel: quiet },
  screenReaderInstructions: { draggable: "" },
};
/** A search hides a step's neighbours, so there is nowhere to move it. */
const FIXED = { movable: false, canMoveUp: false, canMoveDown: false };

interface StepListProps {
  draft: Draft;
  view: SessionView;
  inFull: boolean;
  /** Unless it is empty, only the steps that match it are listed. */
  query: string;
}

export function StepList({ draft, view, inFull, query }: StepListProps): ReactNode {
  const element = useRef<HTMLOListElement>(null);
  const [state, list] = useListActions(element);
  const { editing } = state;
  const plan = { ...draft.plan, steps: withEditedStep(draft, view, editing) };
  const { steps } = plan;
  const running = plan.status === "in_progress";
  // An editor that was left open has been saved by the start.
  useEffect(() => {
    if (running && !element.current?.querySelector("form:focus-within")) list.closeEditor();
  }, [running, list]);

  const titles = phaseTitles(plan);
  const phases = new Map(phasesOf(plan).map((phase) => [phase.title, phase]));
  const current = currentStep(plan);
  const openPhase = useOpenPhase(current && titles[steps.indexOf(current)], titles[0]);
  const isFolded = (phase: string | undefined): boolean =>
    !query && phase !== undefined && (state.folded.get(phase) ?? (isLong(plan) && phase !== openPhase));
  const working = new Set(running ? steps.filter((step) => step.status === "in_progress") : []);
  const isListed = (step: Step, index: number): boolean =>
    step.id === editing?.id ||
    (query ? matches(step, index + 1, query) : working.has(step) || !isFolded(titles[index]));
  const listed = new Set(steps.filter(isListed));

  const numbers = new Map(steps.map(({ id }, index) => [id, index + 1]));
  const records = new Map(view.records.map((record) => [record.step, record]));
  const used = new Map(view.stepUsage?.map((entry) => [entry.step, entry]));
  const marks = marksOf(draft, view);
  const abilitiesOf = abilitiesIn(plan, view);
  const headingAt = (index: number): ReactNode => {
    const phase = titles[index] !== titles[index - 1] && phases.get(titles[index] ?? "");
    if (!phase || (query && !phase.steps.some((step) => listed.has(step)))) return null;
    const folded = isFolded(phase.title);
    const toggle = (): void => list.fold(phase.title, !folded);
    return (
      <PhaseHeading
        key={`phase ${steps[index]?.id}`}
        phase={phase}
        running={view.running}
        folded={folded}
        onToggle={toggle}
      />
    );
  };
  const rowAt = (step: Step, index: number): ReactNode => (
    <StepRow
      key={`step ${step.id}`}
      {...abilitiesOf(step, index)}
      {...(query && FIXED)}
      step={step}
      number={index + 1}
      inFull={inFull}
      placed={state.placed === step.id && draft.edits.length > 0}
      record={records.get(step.id)}
      used={used.get(step.id)}
      mark={marks.get(step.id)}
      work={working.has(step) ? (working.size > 1 ? "beside" : "alone") : undefined}
      progress={view.lookAhead.find((ahead) => ahead.step === step.id)?.progress}
      after={index > 0 ? afterInWords(step, numbers) : undefined}
      editor={
        editing?.id === step.id
          ? { step: asTyped(draft, step), earlier: steps.slice(0, index), caret: editing.caret }
          : undefined
      }
      list={list}
    />
  );
  const boxBelow = (id: string): ReactNode => (
    <li key="new step">
      <AddStep list={list} below={id} />
    </li>
  );

  // A new list of ids draws every row again, so it is made only when the order changes.
  const order = JSON.stringify([...listed].map((step) => step.id));
  const ids = useMemo((): string[] => JSON.parse(order), [order]);
  const sensors = useSensors(useSensor(PointerSensor, DRAG));
  const onDragEnd = ({ active, over }: DragEndEvent): void => {
    if (over && over.id !== active.id) list.drop(String(active.id), String(over.id));
  };
  return (
    <>
      <DndContext sensors={sensors} collisionDetection={closestCenter} accessibility={SILENT} onDragEnd={onDragEnd}>
        <SortableContext items={ids} strategy={verticalListSortingStrategy}>
          <ol ref={element} className="steps" aria-label={t.plan.stepsLabel}>
            {steps.flatMap((step, index) => [
              headingAt(index),
              listed.has(step) && rowAt(step, index),
              state.addingBelow === step.id && boxBelow(step.id),
            ])}
          </ol>
        </SortableContext>
      </DndContext>
      {query ? listed.size === 0 && <p className="hint nothing-found">{t.nothingFound}</p> : <AddStep list={list} />}
      <output className="unseen">{state.announcement}</output>
    </>
  );
}

/** The current step's phase. Between two steps, and after the last, it stays what it was. */
function useOpenPhase(current: string | undefined, first: string | undefined): string | undefined {
  const [last, setLast] = useState(current);
  if (current !== undefined && current !== last) setLast(current);
  return current ?? last ?? first;
}

/** A step that the agent removes while it is being edited stays until its editor closes, so that the typing can go on. */
function withEditedStep({ plan: { steps } }: Draft, view: SessionView, editing: ListState["editing"]): Step[] {
  if (!editing || steps.some(({ id }) => id === editing.id)) return steps;
  const gone = lastKnownStep(view, editing.id);
  return gone ? steps.toSpliced(editing.index, 0, { ...gone, phase: undefined }) : steps;
}

function asTyped(draft: Draft, step: Step): Step {
  const stranded = strandedRewording(draft, step.id);
  return stranded ? reword(step, stranded) : step;
}

function afterInWords({ after }: Step, numbers: Map<string, number>): string | undefined {
  if (!after) return undefined;
  const places = after.flatMap((id) => numbers.get(id) ?? []).sort((a, b) => a - b);
  return places.length > 0 ? t.after.steps(places) : t.after.independent;
}

function marksOf({ edits }: Draft, { revisions }: SessionView): Map<string | undefined, StepRowProps["mark"]> {
  const marks: ReturnType<typeof marksOf> = new Map();
  const latest = revisions.length > 1 ? revisions.at(-1) : undefined;
  for (const change of latest?.by === "model" ? latest.changes : [])
    if (change.type === "added" || change.type === "changed") marks.set(change.step.id, change.type);
  for (const edit of edits) {
    if (edit.type === "add") marks.set(edit.step.id, "unsaved");
    if (edit.type === "reword") marks.set(edit.id, "unsaved");
  }
  return marks;
}

function quiet(): undefined {}
