import { type RefObject, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { phaseTitles } from "../../../src/plan/phases.ts";
import type { Edit, Plan } from "../../../src/plan/plan.ts";
import { t } from "../../i18n/index.ts";
import { draftStepId, isMovable } from "../../state/draft.ts";
import { act } from "../../state/notice.ts";
import { useSession } from "../../state/session.ts";
import { reveal } from "../../ui/reveal.ts";
import type { Caret } from "../editor.tsx";
import { deleteEdits, moveEdits, shiftEdits } from "./outline.ts";
import { keepUnderPointer, rowOf } from "./scrolling.ts";

/** What a row asks of its list. */
export interface ListActions {
  /** By one place, up or down. `clicked` is the arrow that a pointer did it with. */
  shift(id: string, by: -1 | 1, clicked?: HTMLElement): void;
  /** To the place of the step `over`. */
  drop(id: string, over: string): void;
  remove(id: string): void;
  /** At the end, unless it goes `below` a step. Gives the new step's id. Throws a `PlanError` if the plan is full. */
  add(title: string, below?: string): string;
  /** Shows the box for a new step under this one, or with no id takes it away. */
  addBelow(id: string | undefined): void;
  edit(id: string, caret?: Caret): void;
  closeEditor(): void;
  fold(phase: string, folded: boolean): void;
}

export interface ListState {
  /** `index` is where the step stood, in case it leaves the plan. */
  editing?: { id: string; index: number; caret: Caret };
  addingBelow?: string;
  /** The step that was last moved or added. */
  placed?: string;
  /** The phases that the user has folded or unfolded. */
  folded: ReadonlyMap<string | undefined, boolean>;
  announcement?: string;
}

/** The actions keep their identity, so that a row is drawn again only when its own step changes. */
export function useListActions(element: RefObject<HTMLElement | null>): [ListState, ListActions] {
  const session = useSession();
  const [state, setState] = useState<ListState>({ folded: new Map() });
  const actions = useMemo((): ListActions => {
    const update = (change: Partial<ListState>): void => setState((last) => ({ ...last, ...change }));
    const fold = (phase: string | undefined, folded: boolean): void =>
      setState((last) => ({ ...last, folded: new Map(last.folded).set(phase, folded) }));
    const indexOf = (id: string): number => session.draft()?.plan.steps.findIndex((step) => step.id === id) ?? -1;

    /** Makes the edits, then unfolds and shows the place where the step now is. */
    const place = (id: string, edits: Edit[]): void => {
      flushSync(() => {
        session.edit(...edits);
        const steps = session.draft()?.plan.steps ?? [];
        const index = indexOf(id);
        fold(phaseTitles({ steps })[index], false);
        update({ placed: id, announcement: t.step.movedTo(index + 1, steps.length) });
      });
    };
    const move = (id: string, to: number, editsOf: (plan: Plan) => Edit[], clicked?: HTMLElement): void => {
      const plan = session.draft()?.plan;
      if (!plan || !isMovable(plan, plan.steps[to])) return;
      const top = clicked?.getBoundingClientRect().top ?? 0;
      void act(() => {
        place(id, editsOf(plan));
        if (clicked) keepUnderPointer(clicked, top);
        else reveal(rowOf(element.current, id));
      });
    };
    return {
      shift: (id, by, clicked) => move(id, indexOf(id) + by, (plan) => shiftEdits(plan, indexOf(id), by), clicked),
      drop: (id, over) => move(id, indexOf(over), (plan) => moveEdits(plan, indexOf(id), indexOf(over))),
      remove(id) {
        const plan = session.draft()?.plan;
        const rows = [...(element.current?.querySelectorAll<HTMLElement>(".step") ?? [])];
        const at = rows.findIndex((row) => row.dataset.step === id);
        (rows[at + 1] ?? rows[at - 1])?.querySelector<HTMLElement>(".step-title")?.focus();
        void act(() => {
          if (plan) session.edit(...deleteEdits(plan, indexOf(id)));
          update({ announcement: t.step.deleted });
        });
      },
      add(title, below) {
        const id = draftStepId();
        const before = below === undefined ? undefined : session.draft()?.plan.steps[indexOf(below) + 1]?.id;
        place(id, [{ type: "add", step: { id, title }, before }]);
        return id;
      },
      addBelow: (addingBelow) => update({ addingBelow }),
      edit: (id, caret = {}) => update({ editing: { id, index: indexOf(id), caret }, placed: undefined }),
      closeEditor: () => update({ editing: undefined }),
      fold,
    };
  }, [session, element]);
  return [state, actions];
}
