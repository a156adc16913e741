import { isFinished, type Step } from "../../plan/plan.ts";
import { stepNumber, stepsBefore } from "../../plan/steps.ts";
import { refuse } from "../../text/errors.ts";
import { say, worded } from "../../text/messages/index.ts";
import type { Command } from "../commands.ts";
import type { ChangedFile, StepRecord } from "../events.ts";
import type { NewEvent } from "../log.ts";
import { newWork, type SessionState, stepOf, type UndoneWork, type Work, workKey } from "../state.ts";
import { isWorkOf, resolveStep } from "../work.ts";
import { resetOvertakenSteps, withdraw } from "./revise.ts";

export type UndoCommand = Extract<Command, { type: "undo" | "redo" }>;

export function isUndo(command: Command): command is UndoCommand {
  return command.type === "undo" || command.type === "redo";
}

/** The work that an undo or a redo is about. It throws where the command is refused. */
export function workToReverse(state: SessionState, { type, step }: UndoCommand): Work | UndoneWork {
  return type === "undo" ? workToUndo(state, step) : workToRedo(state, step);
}

/** Reverses one step's changes, or the latest work's. `files` are those that were written for it. */
export function decideUndo(state: SessionState, name: string | undefined, files: ChangedFile[]): NewEvent[] {
  const work = workToUndo(state, name);
  const record = work.step ? state.view.records.find(({ step }) => step === work.step) : work.record;
  return [
    ...withdraw(state, (step) => step === work.step),
    {
      type: "undone",
      step: work.step,
      earlier: work.earlier,
      files,
      outside: [...new Set(work.outside)],
      inner: { work: work.key, record },
    },
    ...resetStepsAfter(state, work.step),
  ];
}

/** Reverses an undo. */
export function decideRedo(state: SessionState, name: string | undefined, files: ChangedFile[]): NewEvent[] {
  const work = workToRedo(state, name);
  return [
    {
      type: "redone",
      step: work.step,
      earlier: work.earlier,
      files,
      record: restored(state, work),
      inner: { work: work.key },
    },
  ];
}

function workToUndo(state: SessionState, name: string | undefined): Work {
  return name === undefined ? latestWork(state) : workOfStep(state, name);
}

function workToRedo(state: SessionState, name: string | undefined): UndoneWork {
  const step = name === undefined ? undefined : resolveStep(state, name);
  const work = state.undone.findLast((undone) => !step || isWorkOf(step, undone)) ?? refuse(say("nothing_to_redo"));
  if (state.work.has(work.key))
    refuse(
      say("worked_on_since", { step: work.step ? stepNumber(state.view.plan, work.step) : (work.earlier?.id ?? "") }),
    );
  return work;
}

function latestWork(state: SessionState): Work {
  const counts = ({ changes, record }: Work): boolean => changes.length > 0 || record?.outcome === "completed";
  return [...state.work.values()].findLast(counts) ?? refuse(say("nothing_to_undo"));
}

function workOfStep(state: SessionState, name: string): Work {
  const step = resolveStep(state, name);
  const work = [...state.work.values()].find((other) => isWorkOf(step, other));
  if (work) return work;
  if (!step.plan && stepOf(state, step.id)?.status === "skipped") return newWork(workKey({ step: step.id }), step.id);
  const isUndone = state.undone.some((undone) => isWorkOf(step, undone));
  const number = step.plan ? name : stepNumber(state.view.plan, step.id);
  return refuse(say(isUndone ? "already_undone" : "step_did_nothing", { step: number }));
}

/** An undone step is done again before a later one that was under way. */
export function resetStepsAfter(state: SessionState, id: string | undefined): NewEvent[] {
  const { plan } = state.view;
  if (!plan) return [];
  const steps = plan.steps.map((step): Step => (step.id === id ? { ...step, status: "pending" } : step));
  return resetOvertakenSteps(state, { ...plan, steps });
}

/** A restored step is verified again only if the earlier steps and its check are as they were. */
function restored(state: SessionState, { record }: Work): StepRecord | undefined {
  const { plan } = state.view;
  const step = stepOf(state, record?.step);
  if (!record?.verified || !plan || !step) return record;
  const intact = stepsBefore(plan, step).every(isFinished) && step.check === record.check?.check;
  return intact ? record : { ...record, verified: false, ...worded("unverified", say("plan_changed_since_undo")) };
}
