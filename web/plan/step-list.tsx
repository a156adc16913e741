import { closestCenter, DndContext, type DragEndEvent, PointerSensor, useSensor, useSensors } from "@dnd-kit/core";
import { SortableContext, verticalListSortingStrategy } from "@dnd-kit/sortable";
import { Fragment, type ReactNode, type RefObject, useEffect, useMemo, useRef, useState } from "react";
import { phasesOf, phaseTitles } from "../../src/plan/phases.ts";
import type { Edit, Step } from "../../src/plan/plan.ts";
import { stepsToDoAgain } from "../../src/present/proof.ts";
import type { SessionView } from "../../src/session/view.ts";
import { t } from "../i18n/index.ts";
import { type Draft, draftStepId, isEditable, isMovable } from "../state/draft.ts";
import { useUnsent } from "../state/hooks.ts";
import { act } from "../state/notice.ts";
import { useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { TextArea } from "../ui/fields.tsx";
import { PlusIcon } from "../ui/icons.ts";
import { reveal } from "../ui/reveal.ts";
import { PhaseHeading } from "./phase-heading.tsx";
import type { ListActions } from "./step-actions.tsx";
import { StepRow, type StepRowProps } from "./step-row.tsx";

const DRAG = { activationConstraint: { distance: 4 } };
/** Turns off the drag library's English announcements. The list announces moves itself, in the user's language. */
const SILENT = {
  announcements: { onDragStart: quiet, onDragOver: quiet, onDragEnd: quiet, onDragCancel: quiet },
  screenReaderInstructions: { draggable: "" },
};

export function StepList({ draft, view }: { draft: Draft; view: SessionView }): ReactNode {
  const { plan } = draft;
  const { steps } = plan;
  const element = useRef<HTMLOListElement>(null);
  const [editing, setEditing] = useState<string>();
  const { list, moveTo, announcement } = useListActions(setEditing, element);
  // A new list of ids draws every row again, so it is made only when the order changes.
  const order = JSON.stringify(steps.map((step) => step.id));
  const ids = useMemo((): string[] => JSON.parse(order), [order]);
  const working = view.plan?.status === "in_progress" ? steps.filter((step) => step.status === "in_progress") : [];
  const records = new Map(view.records.map((record) => [record.step, record]));
  const used = new Map(view.stepUsage?.map((entry) => [entry.step, entry]));
  const doAgain = new Set(view.running ? [] : stepsToDoAgain(view).map(({ id }) => id));
  const marks = marksOf(draft, view);
  const [titles, phases] = [phaseTitles(plan), phasesOf(plan)];
  const headingAt = (index: number): ReactNode => {
    const phase = titles[index] !== titles[index - 1] && phases.find(({ title }) => title === titles[index]);
    return phase && <PhaseHeading phase={phase} running={view.running} />;
  };

  const current = working[0]?.id;
  useEffect(() => {
    const list = element.current;
    if (!current || !list || list.matches(":hover, :has(form)")) return;
    reveal(list.querySelector("[aria-current]"));
  }, [current]);

  const sensors = useSensors(useSensor(PointerSensor, DRAG));
  const onDragEnd = ({ active, over }: DragEndEvent): void => {
    if (over) moveTo(String(active.id), ids.indexOf(String(over.id)));
  };
  return (
    <>
      <DndContext sensors={sensors} collisionDetection={closestCenter} accessibility={SILENT} onDragEnd={onDragEnd}>
        <SortableContext items={ids} strategy={verticalListSortingStrategy}>
          <ol ref={element} className="steps" aria-label={t.plan.stepsLabel}>
            {steps.map((step, index) => (
              <Fragment key={step.id}>
                {headingAt(index)}
                <StepRow
                  step={step}
                  number={index + 1}
                  record={records.get(step.id)}
                  used={used.get(step.id)}
                  canDoAgain={doAgain.has(step.id)}
                  mark={marks.get(step.id)}
                  work={working.includes(step) ? (working.length > 1 ? "beside" : "alone") : undefined}
                  progress={view.lookAhead.find((ahead) => ahead.step === step.id)?.progress}
                  after={index > 0 ? afterInWords(step, ids) : undefined}
                  earlier={editing === step.id ? steps.slice(0, index) : undefined}
                  editable={isEditable(plan, step)}
                  movable={isMovable(plan, step)}
                  canMoveUp={isMovable(plan, step) && isMovable(plan, steps[index - 1])}
                  canMoveDown={isMovable(plan, step) && isMovable(plan, steps[index + 1])}
                  list={list}
                />
              </Fragment>
            ))}
          </ol>
        </SortableContext>
      </DndContext>
      <AddStep />
      <output className="unseen">{announcement}</output>
    </>
  );
}

/** The actions keep their identity, so that a row is drawn again only when its own step changes. */
function useListActions(
  setEditing: ListActions["setEditing"],
  element: RefObject<HTMLElement | null>,
): { list: ListActions; moveTo(id: string, index: number): void; announcement: string } {
  const session = useSession();
  const [announcement, announce] = useState("");
  const actions = useMemo(() => {
    const indexOf = (id: string): number => session.draft()?.plan.steps.findIndex((step) => step.id === id) ?? -1;
    const edit = (change: Edit, said: string): void => {
      void act(() => {
        session.edit(change);
        announce(said);
      });
    };
    const moveTo = (id: string, index: number): void => {
      const plan = session.draft()?.plan;
      if (!plan || !isMovable(plan, plan.steps[index])) return;
      const before = plan.steps.filter((step) => step.id !== id)[index]?.id;
      edit({ type: "move", id, before }, t.step.movedTo(index + 1, plan.steps.length));
    };
    const remove = (id: string): void => {
      const titles = element.current?.querySelectorAll<HTMLElement>(".step-title");
      (titles?.[indexOf(id) + 1] ?? titles?.[indexOf(id) - 1])?.focus();
      edit({ type: "delete", id }, t.step.deleted);
    };
    const list: ListActions = { shift: (id, by) => moveTo(id, indexOf(id) + by), remove, setEditing };
    return { list, moveTo };
  }, [session, setEditing, element]);
  return { ...actions, announcement };
}

/** Moving the focus out of the box also adds the step, so that Implement cannot miss it. */
function AddStep(): ReactNode {
  const session = useSession();
  const unsent = useUnsent(`${session.id}:new step`);
  const title = useObservable(unsent);
  const add = (): void => {
    if (!title.trim()) return;
    void act(() => {
      session.edit({ type: "add", step: { id: draftStepId(), title } });
      unsent.set("");
    });
  };
  return (
    <div className="add-step">
      <PlusIcon />
      <TextArea
        aria-label={t.step.add}
        placeholder={t.step.add}
        value={title}
        onChange={(event) => unsent.set(event.target.value)}
        onEnter={add}
        onBlur={() => document.hasFocus() && add()}
      />
    </div>
  );
}

function afterInWords({ after }: Step, ids: string[]): string | undefined {
  if (!after) return undefined;
  const numbers = after.map((id) => ids.indexOf(id) + 1).sort((a, b) => a - b);
  return numbers.length > 0 ? t.after.steps(numbers) : t.after.independent;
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
