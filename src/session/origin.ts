import type { Plan } from "../plan/plan.ts";
import type { SessionView } from "./view.ts";

/** Where the session's plan came from. Paths are relative to the project, or absolute where they lie outside it. */
export interface Origin {
  /** The files that the user has named as this plan, latest last. */
  files: string[];
  /** What the model may add to, and never take from. A document that is no plan is all `notes`, with no steps. */
  authored?: Plan;
  /** The model has yet to end its first pass over `authored`. */
  completing?: boolean;
  /** Whether finished steps are ticked in the plan's files. */
  tick?: boolean;
  /** By file. */
  ticks: Map<string, Ticks>;
}

/** What is known of one file's boxes. */
export interface Ticks {
  /** By step: its marks before any work, which an undo writes back. */
  was: Map<string, string[]>;
  /** The steps that were last written as completed. */
  done: Set<string>;
  /** The steps of which the user knows that they have no box. */
  boxless: Set<string>;
  /** The `seq` at which the file was last put right. */
  seq: number;
  /** An undo has moved the ticks aside, and has not put them back. */
  aside?: boolean;
}

export function newOrigin(authored?: Plan): Origin {
  return { files: [], authored, ticks: new Map() };
}

interface Planned {
  view: SessionView;
  origin: Origin;
}

/** The author's document, then the file that was applied, if that is another. */
export function planFiles({ view, origin }: Planned): string[] {
  const source = view.plan?.source ?? origin.authored?.source;
  return [...new Set([source, origin.files.at(-1)])].filter((path) => path !== undefined);
}

export function tickedFiles(state: Planned): string[] {
  return state.origin.tick && state.view.plan ? planFiles(state) : [];
}
