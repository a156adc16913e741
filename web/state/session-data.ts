import { foldTranscript, type TranscriptItem } from "../../src/present/transcript.ts";
import { type AgentEvent, isStored, type LiveEvent, type SessionEvent } from "../../src/session/events.ts";
import { emptyView, foldView, type SessionView } from "../../src/session/view.ts";

export interface StepName {
  number: number;
  title: string;
  /** Whether it last ran beside other steps. */
  parallel?: boolean;
}

/** All that the page knows of a session: a fold over its events. */
export interface SessionData {
  loaded: boolean;
  /** Why the events could not be loaded. */
  failure?: { message: string; gone: boolean };
  view: SessionView;
  items: TranscriptItem[];
  /** Every step that was ever in the plan, since the conversation goes on naming those that were removed. */
  steps: ReadonlyMap<string, StepName>;
  /** The `seq` of the last event after which a diff may read differently. */
  filesChangedAt?: number;
  /** Slow work under way, until anything else happens. */
  status?: Extract<LiveEvent, { type: "status" }>;
}

export const emptySessionData: SessionData = { loaded: false, view: emptyView, items: [], steps: new Map() };

export function foldSessionData(data: SessionData, events: AgentEvent[]): SessionData {
  const last = events.at(-1);
  return {
    loaded: true,
    view: events.filter(isStored).reduce(foldView, data.view),
    items: foldTranscript(data.items, events),
    steps: foldNames(data.steps, events),
    filesChangedAt: events.filter(isStored).findLast(mayChangeFiles)?.seq ?? data.filesChangedAt,
    status: last?.type === "status" ? last : undefined,
  };
}

/** Checks, hooks and reverted changes name no files, so the end of a step or a run counts too. */
function mayChangeFiles(event: SessionEvent): boolean {
  if (event.type === "call_ended") return event.files.length > 0;
  return ["record", "step_reset", "undone", "redone", "request", "run_ended"].includes(event.type);
}

function foldNames(known: SessionData["steps"], events: AgentEvent[]): SessionData["steps"] {
  const naming = events.filter((event) => event.type === "plan" || event.type === "step_started");
  if (naming.length === 0) return known;
  const names = new Map(known);
  for (const event of naming) {
    if (event.type === "plan") {
      for (const [index, { id, title }] of event.plan.steps.entries())
        names.set(id, { ...names.get(id), number: index + 1, title });
    } else {
      const name = names.get(event.step);
      if (name) names.set(event.step, { ...name, parallel: event.branch });
    }
  }
  return names;
}
