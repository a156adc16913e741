import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { AgentEvent } from "../session/events.ts";
import type { SessionView } from "../session/view.ts";

/** The protocol's cost is the whole session's, so a part of it goes only in `_meta`. */
export function usageUpdates({ type }: AgentEvent, { usage, context }: SessionView): SessionUpdate[] {
  if (!context || (type !== "move" && type !== "usage_unreported")) return [];
  const cost = usage.cost === undefined ? null : { amount: usage.cost, currency: "USD" };
  return [
    { sessionUpdate: "usage_update", used: context.tokens, size: context.window, cost, _meta: { waymark: { usage } } },
  ];
}
