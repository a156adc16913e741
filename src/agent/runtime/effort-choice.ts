import type { RunResources } from "../../engine/run/context.ts";
import type { NewEvent } from "../../session/log.ts";
import type { SessionState } from "../../session/state.ts";
import type { AgentOptions } from "../api.ts";

/**
 * Chooses a run's efforts, as its models are chosen: one picked in a face holds until the flags name another, and with
 * none set a session goes on with the one that it had. The events record the choice.
 */
export function effortForRun(
  { effort: last }: Pick<SessionState, "effort">,
  { effort: set, planEffort, runOn }: AgentOptions,
): { effort: RunResources["effort"]; events: NewEvent[] } {
  const namesAnother = set && set !== last?.over && runOn !== "workers";
  if (last?.origin === "picked" && !namesAnother) return { effort: () => last.level, events: [] };
  const main = set ?? last?.level;
  const isNew = set && (set !== last?.level || last.origin !== "set");
  return {
    effort: (mode) => (mode === "plan" ? (planEffort ?? main) : main),
    events: isNew ? [{ type: "effort", effort: set, inner: { origin: "set" } }] : [],
  };
}
