import { isFinished, type Step } from "../../plan/plan.ts";
import { findStep, stepsBefore } from "../../plan/steps.ts";
import { refuse } from "../../text/errors.ts";
import { compose, type FileChange, invert } from "../changes.ts";
import type { Command } from "../commands.ts";
import type { ChangedFile, StepRecord } from "../events.ts";
import type { NewEvent } from "../log.ts";
import { newWork, type SessionState, stepOf, type Work, workKey } from "../state.ts";
import { requirePlan } from "./plan.ts";
import { resetOvertakenSteps, withdraw } from "./revise.ts";

export type UndoCommand = Extract<Command, { type: "undo" | "redo" }>;

export function isUndo(command: Command): command is UndoCommand {
  return command.type === "undo" || command.type === "redo";
}

/** What an undo or a redo has to write in the project before it is decided. It throws where the command is refused. */
export function changesToWrite(state: SessionState, { type, step }: UndoCommand): FileChange[] {
  const work = type === "undo" ? workToUndo(state, step) : workToRedo(state, step);
  if (work.inCopy) return [];
  return type === "undo" ? invert(compose(work.changes)) : compose(work.changes);
}

/** Reverses one step's changes, or the latest work's. `files` are those that were written for it. */
export function decideUndo(state: SessionState, name: string | undefined, files: ChangedFile[]): NewEvent[] {
  const work = workToUndo(state, name);
  const record = work.step ? state.view.records.find(({ step }) => step === work.step) : work.record;
  return [
    ...withdraw(state, (step) => step === work.step),
    { type: "undone", step: work.step, files, outside: [...new Set(work.outside)], inner: { work: work.key, record } },
    ...resetStepsAfter(state, work.step),
  ];
}

/** Reverses an undo. */
export function decideRedo(state: SessionState, name: string | undefined, files: ChangedFile[]): NewEvent[] {
  const work = workToRedo(state, name);
  return [{ type: "redone", step: work.step, files, record: restored(state, work), inner: { work: work.key } }];
}

function workToUndo(state: SessionState, name: string | undefined): Work {
  return name === undefined ? latestWork(state) : workOfStep(state, name);
}

function workToRedo(state: SessionState, name: string | undefined): Work {
  const id = name === undefined ? undefined : findStep(requirePlan(state), name).id;
  const work =
    state.undone.findLast(({ step }) => id === undefined || step === id) ?? refuse("There is no undo to reverse.");
  if (state.work.has(work.key)) refuse(`Step ${work.step} has been worked on since. Undo that first.`);
  return work;
}

function latestWork(state: SessionState): Work {
  const counts = ({ changes, record }: Work): boolean => changes.length > 0 || record?.outcome === "completed";
  return [...state.work.values()].findLast(counts) ?? refuse("There is nothing to undo in this session.");
}

function workOfStep(state: SessionState, name: string): Work {
  const step = findStep(requirePlan(state), name);
  const key = workKey({ step: step.id });
  const work = state.work.get(key);
  if (work) return work;
  if (step.status === "skipped") return newWork(key, step.id);
  if (state.undone.some((undone) => undone.key === key))
    refuse(`Step ${step.id} is already undone. \`waymark undo --redo\` restores it.`);
  return refuse(`Step ${step.id} has done nothing in this session, so there is nothing to undo.`);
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
  return intact ? record : { ...record, verified: false, unverified: "the plan has changed since it was undone" };
}
