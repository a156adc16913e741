import { isFinished, type PlanStatus } from "../plan/plan.ts";
import type { Mode, Outcome } from "./events.ts";
import type { SessionView } from "./view.ts";

/** A session as a list shows it. */
export interface SessionSummary {
  id: string;
  title: string;
  mode: Mode;
  running: boolean;
  /** A request is open, or the model awaits a reply. */
  waiting: boolean;
  outcome?: Outcome;
  plan?: { status: PlanStatus; finished: number; steps: number };
  /** In milliseconds since 1970. */
  updated: number;
}

/** Which sessions to list. */
export interface SessionFilter {
  /** Only those that wait for a person or, with `false`, only the others. */
  waiting?: boolean;
  limit?: number;
  /** The last session of the page before. */
  after?: Pick<SessionSummary, "id" | "updated">;
}

/** A session for which a run is `due` has had the reply that its last run waited for. */
export function summarize(id: string, view: SessionView, updated: number, due = false): SessionSummary {
  const { title, mode, running, outcome, plan } = view;
  const progress = plan && {
    status: plan.status,
    finished: plan.steps.filter(isFinished).length,
    steps: plan.steps.length,
  };
  const waiting = (outcome === "waiting" && !due) || view.requests.length > 0;
  return { id, title, mode, running, waiting, outcome, plan: progress, updated };
}
