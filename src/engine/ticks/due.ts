import type { Step } from "../../plan/plan.ts";
import type { FileChange } from "../../session/changes.ts";
import { tickedFiles } from "../../session/origin.ts";
import { type SessionState, type Work, workOf } from "../../session/state.ts";

// `--tick`. What is due follows from the log, so a tick that a crash or a full disk kept back is written the next time.

export function filesDue(state: SessionState): string[] {
  const due = tickedFiles(state).filter(
    (file) => !state.origin.ticks.has(file) || stepsDue(state, file).length > 0 || editsBySteps(state, file).length > 0,
  );
  return due.length > 0 && isBeingCompared(state) ? [] : due;
}

export function stepsDue({ origin, view }: SessionState, file: string): Step[] {
  const { done, aside } = origin.ticks.get(file) ?? {};
  return (
    view.plan?.steps.filter(({ id, status }) => aside || (status === "completed") !== (done?.has(id) ?? false)) ?? []
  );
}

/** What the model has done to the file since it was last put right. */
export function editsBySteps({ origin, work }: SessionState, file: string): FileChange[] {
  const { seq = 0 } = origin.ticks.get(file) ?? {};
  return [...work.values()].flatMap((one) => (one.changedAt > seq ? editsOf(one, file) : []));
}

export function editsOf({ changes, inCopy }: Work, file: string): FileChange[] {
  return inCopy ? [] : changes.filter(({ path }) => path === file);
}

/** A call, hook or check that a crash cut short has yet to be compared with its snapshot, and a tick would pass for its work. */
function isBeingCompared(state: SessionState): boolean {
  const inProject = [...state.lanes.values()].filter(({ attempt }) => !attempt || !workOf(state, attempt)?.inCopy);
  const open = inProject.some(({ calls, hooking, attempt }) => calls[0]?.started?.mark || hooking || attempt?.checking);
  return open || state.checks.unfinished !== undefined;
}
