import type { Conversation } from "../../session/state.ts";
import type { Model, ModelFailure, ModelHooks, ModelReply, ModelRequest } from "../ports.ts";
import { timeLeft } from "../run/budget.ts";
import { halted, laneIn, type RunContext, type Stop } from "../run/context.ts";
import { withinCostBudget } from "../run/cost-budget.ts";
import { frameOf } from "./conversation.ts";
import { modelHooks } from "./model.ts";

/** Background work starts this long after a request, so that it does not delay sending it. */
const IDLE_MS = 50;

/** A request that was given up, with the text that had been shown by then. With no `stop`, the run goes on. */
export interface StoppedReply {
  kind: "stopped";
  text: string;
  stop?: Stop;
}

/** Sends the conversation, and waits until the reply ends, the action is aborted or the run's time is up. */
export async function request(
  run: RunContext,
  model: Model,
  { id, mode, recall, background, messages }: Conversation,
  frame?: Omit<ModelRequest, "conversation" | "messages">,
): Promise<ModelReply | ModelFailure | StoppedReply> {
  run.spent.moves++;
  const { system: prompt, tools } = frame ?? frameOf(run, mode, recall);
  const system = background ? `${prompt}\n\n${background}` : prompt;
  const hooks = modelHooks(run);
  const step = mode === "agent" ? laneIn(run).attempt?.step : undefined;
  let text = "";
  const live: ModelHooks["live"] = (event) => {
    if (event.type === "text") text = (event.restart ? "" : text) + event.text;
    hooks.live(event);
  };
  const left = timeLeft(run);
  const deadline = new AbortController();
  const signal = left ? AbortSignal.any([run.signal, deadline.signal]) : run.signal;
  const timers = [setTimeout(() => run.idle?.(), IDLE_MS), left && setTimeout(() => deadline.abort(), left.ms)];
  let unreported = false;
  const sent = { ...frame, conversation: id, system, tools, messages: [...messages], effort: run.effort?.(mode) };
  const reply = await withinCostBudget({ ...run, signal }, model, () =>
    model.reply(sent, { ...hooks, live, signal, unreported: () => (unreported = true) }),
  );
  for (const timer of timers) clearTimeout(timer);
  if (unreported) await run.commit([{ type: "usage_unreported", step }]);
  if (reply.kind === "refused") return { kind: "stopped", text, stop: reply.stop ?? halted(run) };
  if (reply.kind === "reply" || !signal.aborted) return reply;
  return { kind: "stopped", text, stop: run.signal.aborted ? halted(run) : left?.stop };
}
