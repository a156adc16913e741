import { findStep } from "../plan/steps.ts";
import { compose, type FileChange } from "./changes.ts";
import { requirePlan } from "./decide/plan.ts";
import { type SessionState, workKey } from "./state.ts";

/** The changes that are in the project: one step's, or all. */
export function changesOf(state: SessionState, name?: string): FileChange[] {
  if (name !== undefined)
    return compose(state.work.get(workKey({ step: findStep(requirePlan(state), name).id }))?.changes ?? []);
  return compose([...state.work.values()].filter(({ inCopy }) => !inCopy).flatMap(({ changes }) => changes));
}

/** Every version that a file has had in the project before or after the session's work. */
export function versionsOf({ work, undone }: SessionState, path: string): string[] {
  return [...work.values(), ...undone]
    .flatMap(({ changes, inCopy }) => (inCopy ? [] : changes.filter((change) => change.path === path)))
    .flatMap(({ before, after }) => [before, after].filter((version) => version !== null));
}
