import type { ContextUse, EventScope, Usage } from "../../session/events.ts";
import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { type Conversation, contextUsed, scopeOf } from "../../session/state.ts";
import { emptyView } from "../../session/view.ts";
import { say } from "../../text/messages/index.ts";
import { readCall } from "../calls/arguments.ts";
import { messageAwaitsHooks } from "../hooks/due.ts";
import type { Model, ModelFailure, ModelReply } from "../ports.ts";
import { laneIn, type RunContext, type Stop } from "../run/context.ts";
import { assess, deliver, restart } from "./conversation.ts";
import { sendListedFiles } from "./listed-files.ts";
import { stopFor } from "./model.ts";
import { HAND_OVER } from "./prompts.ts";
import { helpWithRepeats } from "./repeats.ts";
import { request, type StoppedReply } from "./request.ts";
import { rulesChanged } from "./rules.ts";
import { afterTextAlone } from "./text-reply.ts";

/** After an overflow that the estimate did not foresee, the next brief assumes this share of the window. */
const CAUTION = 0.6;

/** One model call. It stores the reply; its calls are then pending, for the dispatcher. */
export async function move(run: RunContext): Promise<Stop | undefined> {
  const model = run.model(run.log.state.view.mode);
  // Until then the window is a guess, which must not cut a long task or conversation short.
  if (contextUsed(laneIn(run)) > model.window / 4) await model.lookUp?.();
  const verdict = (await rulesChanged(run)) ? "restart" : assess(run, model);
  if (verdict === "restart") return restart(run, model.window);
  if (verdict === "hand over") return handOver(run, model);

  const news = [...(run.workspace?.commands.news() ?? []), helpWithRepeats(run)];
  await deliver(run, news.filter(Boolean).join("\n\n"));
  await sendListedFiles(run, model.window);
  const lane = laneIn(run);
  const { conversation } = lane;
  if (!conversation || messageAwaitsHooks(run)) return undefined;
  // Outside Agent mode, a step may be in progress but the move is no part of it.
  const scope = { ...scopeOf(lane), ...(conversation.mode !== "agent" && { step: undefined }) };
  const reply = await request(run, model, conversation);
  if (reply.kind === "stopped") return keepStopped(run, reply, scope);
  if (reply.kind === "failure") return afterFailure(run, model, conversation, reply);

  const made = moveMade(run, reply, scope);
  const follows = reply.calls.length === 0 ? await afterTextAlone(run, reply) : undefined;
  await run.commit((state) => {
    const stillWanted = laneIn(run).attempt?.id === scope.attempt && state.view.mode === conversation.mode;
    return follows && stillWanted ? [made, ...follows(state)] : [made];
  });
  return undefined;
}

export function moveMade(
  run: RunContext,
  { text, thoughts, calls: sent, usage, raw, truncated }: ModelReply,
  scope: EventScope,
): Extract<NewEvent, { type: "move" }> {
  // A call's id serves as an idempotency key among millions, for which one id is too short.
  const id = run.newId() + run.newId();
  const read = sent.map(({ name, input }) => ({ name, ...readCall(input) }));
  const calls = read.map(({ name, args = {} }, index) => ({ id: `${id}-${index}`, tool: name, args }));
  const { progress, next_moves } = read.find((call) => call.progress ?? call.next_moves) ?? {};
  const inner = { lane: run.lane, calls: sent, raw, truncated };
  return {
    type: "move",
    text,
    thoughts,
    progress,
    next_moves,
    calls,
    usage,
    context: contextAfter(run, usage),
    ...scope,
    inner,
  };
}

/** Where the server counts nothing, the engine's estimate stands in. */
function contextAfter(run: RunContext, { input, output }: Usage): ContextUse {
  const { tokens = 0, mode = run.log.state.view.mode } = laneIn(run).conversation ?? {};
  return { tokens: (input || tokens) + output, window: run.model(mode).window };
}

/** What the user saw of a stopped reply stays, and the model has it. */
export async function keepStopped(
  run: RunContext,
  { text, stop }: StoppedReply,
  scope: EventScope,
): Promise<Stop | undefined> {
  const inner = { lane: run.lane, calls: [] };
  if (text.trim())
    await run.commit([{ type: "move", text, calls: [], usage: emptyView.usage, stopped: true, ...scope, inner }]);
  return stop;
}

async function afterFailure(
  run: RunContext,
  model: Model,
  conversation: Conversation,
  failure: ModelFailure,
): Promise<Stop | undefined> {
  if (failure.cause !== "overflow") return stopFor(run, failure);
  if (conversation.moves > 0) return restart(run, model.window);
  const retried = `smaller brief ${run.lane} ${laneIn(run).attempt?.id} ${laneIn(run).attempt?.moves}`;
  if (run.once.has(retried)) return stopFor(run, failure);
  run.once.add(retried);
  return restart(run, Math.floor(Math.min(model.window, conversation.tokens * 1.25) * CAUTION));
}

/** Asks for a note, which the next conversation gets with its brief. Calls in the reply are not run. */
async function handOver(run: RunContext, model: Model): Promise<Stop | undefined> {
  await deliver(run, HAND_OVER);
  const lane = laneIn(run);
  if (!lane.conversation || messageAwaitsHooks(run)) return undefined;
  const reply = await request(run, model, lane.conversation);
  if (reply.kind === "stopped") return reply.stop;
  if (reply.kind === "failure") return reply.cause === "overflow" ? restart(run, model.window) : stopFor(run, reply);
  const lookAhead = reply.calls
    .map(({ input }) => readCall(input))
    .flatMap(({ progress, next_moves = [] }) => [progress, ...next_moves]);
  const handover = [reply.text, ...lookAhead].filter(Boolean).join("\n");
  await run.commit([
    {
      type: "move",
      text: "",
      calls: [],
      usage: reply.usage,
      context: contextAfter(run, reply.usage),
      ...scopeOf(lane),
      inner: { lane: run.lane, calls: [], handover },
    },
    notice("info", say("context_full")),
  ]);
  return undefined;
}
