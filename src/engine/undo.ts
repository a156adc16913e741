import { isFinished, type Step } from "../plan/plan.ts";
import { findStep, stepsBefore } from "../plan/steps.ts";
import { changedFiles, compose, type FileChange, invert } from "../session/changes.ts";
import { requirePlan } from "../session/decide/plan.ts";
import { resetOvertakenSteps, withdraw } from "../session/decide/revise.ts";
import type { ChangedFile, StepRecord } from "../session/events.ts";
import type { Effects, NewEvent } from "../session/log.ts";
import { newWork, type SessionState, scopeOf, stepOf, type Work, workKey } from "../session/state.ts";
import { refuse, WaymarkError } from "../text/errors.ts";
import { INTERRUPTED } from "./calls/execute.ts";
import { effectsIn } from "./consent/beyond-limits.ts";
import type { Mark, Workspace } from "./ports.ts";

// The files are written before the event is stored. Fitting leaves out what is already so, which makes it safe to
// repeat an undo that a crash cut short.

/** Ends the calls and checks that a crash cut short, so that what they had changed is undone with the rest. */
export async function endInterrupted(state: SessionState, workspace: Workspace | undefined): Promise<NewEvent[]> {
  const effectsOf = async (mark: Mark | undefined): Promise<Effects | undefined> =>
    mark && workspace ? effectsIn(state, (await workspace.changesSince(mark)).changes) : undefined;
  const events: NewEvent[] = [];
  for (const lane of state.lanes.values()) {
    const [pending] = lane.calls;
    if (pending?.started) {
      const inner = { lane: lane.id, effects: await effectsOf(pending.started.mark) };
      const files = changedFiles(inner.effects?.changes ?? []);
      events.push({
        type: "call_ended",
        call: pending.call.id,
        ok: false,
        output: INTERRUPTED,
        files,
        ...pending.scope,
        inner,
      });
    }
    if (lane.attempt?.checking) {
      const { check, mark } = lane.attempt.checking;
      const inner = { lane: lane.id, effects: await effectsOf(mark), cut: true };
      events.push({ type: "check_ended", check, passed: false, output: "Interrupted.", ...scopeOf(lane), inner });
    }
  }
  return events;
}

/** Reverses one step's changes, or the latest work's, and returns the events that say so. */
export async function undo(state: SessionState, workspace: Workspace | undefined, name?: string): Promise<NewEvent[]> {
  const work = name === undefined ? latestWork(state) : workOfStep(state, name);
  const files = work.inCopy ? [] : await apply(workspace, invert(compose(work.changes)), "undone");
  const record = work.step ? state.view.records.find(({ step }) => step === work.step) : work.record;
  return [
    ...withdraw(state, (step) => step === work.step),
    { type: "undone", step: work.step, files, outside: [...new Set(work.outside)], inner: { work: work.key, record } },
    ...resetStepsAfter(state, work.step),
  ];
}

/** An undone step is done again before a later one that was under way. */
function resetStepsAfter(state: SessionState, id: string | undefined): NewEvent[] {
  const { plan } = state.view;
  if (!plan) return [];
  const steps = plan.steps.map((step): Step => (step.id === id ? { ...step, status: "pending" } : step));
  return resetOvertakenSteps(state, { ...plan, steps });
}

/** Reverses an undo. */
export async function redo(state: SessionState, workspace: Workspace | undefined, name?: string): Promise<NewEvent[]> {
  const id = name === undefined ? undefined : findStep(requirePlan(state), name).id;
  const work =
    state.undone.findLast(({ step }) => id === undefined || step === id) ?? refuse("There is no undo to reverse.");
  if (state.work.has(work.key)) refuse(`Step ${work.step} has been worked on since. Undo that first.`);
  const files = work.inCopy ? [] : await apply(workspace, compose(work.changes), "restored");
  return [{ type: "redone", step: work.step, files, record: restored(state, work), inner: { work: work.key } }];
}

/** The changes that are in the project: one step's, or all. */
export function changesOf(state: SessionState, name?: string): FileChange[] {
  if (name !== undefined)
    return compose(state.work.get(workKey({ step: findStep(requirePlan(state), name).id }))?.changes ?? []);
  return compose([...state.work.values()].filter(({ inCopy }) => !inCopy).flatMap(({ changes }) => changes));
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

async function apply(workspace: Workspace | undefined, changes: FileChange[], verb: string): Promise<ChangedFile[]> {
  if (!workspace || changes.length === 0) return [];
  const fitted = await workspace.rebase(changes);
  if (fitted.conflicts.length > 0) {
    const conflicts = fitted.conflicts.map(({ path, detail }) => `Conflict in ${path}:\n${detail}`);
    throw new WaymarkError(
      "conflict",
      [`Nothing was ${verb}, because later edits would be lost.`, ...conflicts].join("\n"),
    );
  }
  await workspace.write(fitted.changes);
  return changedFiles(fitted.changes);
}

/** A restored step is verified again only if all the work that its check passed on is still there. */
function restored(state: SessionState, { record }: Work): StepRecord | undefined {
  const { plan } = state.view;
  const step = stepOf(state, record?.step);
  if (!record?.verified || !plan || !step) return record;
  const intact = stepsBefore(plan, step).every(isFinished) && step.check === record.check?.check;
  return intact ? record : { ...record, verified: false, unverified: "the plan has changed since it was undone" };
}
