import { sameLimits } from "../../plan/diff.ts";
import { describeLimits } from "../../plan/limits/limits.ts";
import { withoutLimit } from "../../plan/limits/merge.ts";
import type { Limits } from "../../plan/plan.ts";
import { refuse, WaymarkError } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import type { NewEvent } from "../log.ts";
import { notice } from "../notice.ts";
import { limitsOf, MAIN, type SessionState } from "../state.ts";
import { revise } from "./revise.ts";

/** Lifts a limit from the session and from its plan. `given` are those of the sender's flags and settings. */
export function decideLift(state: SessionState, name: string, given: Limits[] = []): NewEvent[] {
  const has = (limits: Limits): boolean => !sameLimits(limits, withoutLimit(limits, name));
  const sets = limitsOf(state);
  if (!sets.some(has)) {
    const lines = new Set(sets.flatMap((limits) => describeLimits({ ...limits, outside: undefined })));
    const known = lines.size > 0 ? `Name a glob or a command from these:\n${[...lines].join("\n")}` : "It has none.";
    throw new WaymarkError("not_found", `This session has no limit ${name}. ${known}`);
  }
  if (given.some(has)) {
    refuse(say("limit_still_set", { limit: name }));
  }
  const { plan } = state.view;
  const draft = plan && { ...plan, limits: withoutLimit(plan.limits, name) };
  return [
    { type: "limit_lifted", limit: name },
    ...(draft ? revise({ ...state, limits: [] }, draft, { by: "user", seenByPerson: true }) : []),
    { type: "note", lane: MAIN, text: `The user lifted the limit ${name}.`, inBrief: true },
    notice("info", say("limit_lifted", { limit: name })),
  ];
}
