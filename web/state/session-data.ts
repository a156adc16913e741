import { foldTranscript, type TranscriptItem } from "../../src/present/transcript.ts";
import { type AgentEvent, isStored, type LiveEvent } from "../../src/session/events.ts";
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
    status: last?.type === "status" ? last : undefined,
  };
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
