import type { Plan } from "../../plan/plan.ts";
import { refuse } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import type { NewEvent } from "../log.ts";
import { planFiles } from "../origin.ts";
import type { SessionState } from "../state.ts";
import { decideImport, requirePlan } from "./plan.ts";

/** The author's steps become revision 1, so that what the model adds shows as a revision of them. */
export function decideFrom(state: SessionState, authored: Plan): NewEvent[] {
  if (state.revision > 0 || state.origin.authored || state.view.running) refuse(say("from_needs_new_session"));
  const imported: NewEvent[] = authored.steps.length > 0 ? decideImport(state, { type: "import", plan: authored }) : [];
  return [...imported, { type: "origin", file: authored.source, authored }];
}

export function decideTick(state: SessionState, tick: boolean): NewEvent[] {
  requirePlan(state);
  if (tick && planFiles(state).length === 0)
    refuse("There is no file to tick: the plan did not come from one. To save it with its ticks, use --out FILE.");
  return [{ type: "origin", tick }];
}
