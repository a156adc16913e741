import { phaseTitles } from "../../../src/plan/phases.ts";
import type { Plan, Step } from "../../../src/plan/plan.ts";
import { stepsToDoAgain } from "../../../src/present/proof.ts";
import type { SessionView } from "../../../src/session/view.ts";
import { isEditable, isMovable } from "../../state/draft.ts";
import { canShift } from "./outline.ts";

/** What the engine would take for a step now. Nothing else is offered. */
export interface StepAbilities {
  editable: boolean;
  movable: boolean;
  canMoveUp: boolean;
  canMoveDown: boolean;
  canDelete: boolean;
  /** It has failed, or is completed and worth doing again. */
  canRetry: boolean;
  canUndo: boolean;
}

/** Gives the abilities of each step of `plan`, which is the view's plan with any unsaved edits. */
export function abilitiesIn(plan: Plan, view: SessionView): (step: Step, index: number) => StepAbilities {
  const titles = phaseTitles(plan);
  const doAgain = new Set(view.running ? [] : stepsToDoAgain(view).map(({ id }) => id));
  // A step that came finished in a plan file has no work here to undo.
  const worked = new Set(view.stepUsage?.map(({ step }) => step));
  for (const { step, outcome, files } of view.records)
    if (step && (outcome !== "completed" || files.length > 0)) worked.add(step);
  return (step, index) => {
    const { id, status } = step;
    // A paused step counts as running while the model answers a message.
    const busy = status === "in_progress" && view.running;
    return {
      editable: isEditable(plan, step) && !busy,
      movable: isMovable(plan, step) && !busy,
      canMoveUp: canShift(plan, titles, index, -1) && !busy,
      canMoveDown: canShift(plan, titles, index, 1) && !busy,
      canDelete: isMovable(plan, step) && !busy && plan.steps.length > 1,
      canRetry: status === "failed" ? plan.status !== "ready" : doAgain.has(id),
      canUndo: !view.running && status !== "pending" && (status !== "completed" || worked.has(id)),
    };
  };
}
