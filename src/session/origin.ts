import type { Plan } from "../plan/plan.ts";
import type { EventOf } from "./log.ts";
import type { SessionState } from "./state.ts";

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

/** The author's document, then the file that was applied, if that is another. */
export function planFiles({ view, origin }: SessionState): string[] {
  const source = view.plan?.source ?? origin.authored?.source;
  return [...new Set([source, origin.files.at(-1)])].filter((path) => path !== undefined);
}

export function tickedFiles(state: SessionState): string[] {
  return state.origin.tick && state.view.plan ? planFiles(state) : [];
}

export function foldOrigin({ origin, view }: SessionState, event: EventOf<"origin" | "ticked">): void {
  if (event.type === "ticked") {
    foldTicked(origin, event);
    return;
  }
  const { file, authored, tick } = event;
  if (file !== undefined) origin.files.push(file);
  if (authored) Object.assign(origin, { authored, completing: true });
  if (tick === undefined) return;
  origin.tick = tick;
  // Asking again writes the ticks again, since the file may have been put back meanwhile.
  for (const { done } of origin.ticks.values())
    for (const { id, status } of view.plan?.steps ?? []) if (status === "completed") done.delete(id);
}

function foldTicked(origin: Origin, { file, seq, was, steps = [], boxless = [], aside }: EventOf<"ticked">): void {
  const ticks = origin.ticks.get(file) ?? { was: new Map(was), done: new Set(), boxless: new Set(), seq };
  origin.ticks.set(file, Object.assign(ticks, { seq, aside }));
  for (const [id, done] of steps) ticks.done[done ? "add" : "delete"](id);
  for (const id of boxless) ticks.boxless.add(id);
}
