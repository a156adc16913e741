import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { type Attempt, planUnderWay, scopeOf, type UnsentMessage } from "../../session/state.ts";
import { english, say, worded } from "../../text/messages/index.ts";
import { laneIn, type RunContext, type Stop, stopBecause } from "../run/context.ts";
import { afterCall } from "./around-calls.ts";
import { hooksOn, messageAwaitsHooks } from "./due.ts";
import { matches } from "./format/matching.ts";
import type { Verdict } from "./format/verdict.ts";
import type { Hook } from "./port.ts";
import { allOf, contextOf, haltOf, reportInterruptedHooks, runHooks } from "./run-hooks.ts";

const SATISFY_HOOK = "Do what the hook asks, leave the hook as it is, and call finish again.";

/** The hooks that must run before the lane does anything else, as an action, if there are any. */
export function dueHooks(run: RunContext): (() => Promise<Stop | undefined>) | undefined {
  const { hooking, afterCall: call } = laneIn(run);
  if (hooking) return () => reportInterruptedHooks(run, hooking);
  if (call) return () => afterCall(run, call);
  if (startHooks(run).length === 0 && !messageAwaitsHooks(run)) return undefined;
  // These belong to the session, so among parallel steps the first to come runs them, and the others wait.
  return () =>
    run.oneAtATime(async () => {
      const [message] = run.log.state.unsent;
      if (startHooks(run).length > 0) return atStart(run);
      return message && messageAwaitsHooks(run) ? beforeMessage(run, message) : undefined;
    });
}

function sourceOf({ log }: RunContext): "startup" | "resume" {
  return log.state.hooksStartedBy === undefined && log.state.view.usage.input === 0 ? "startup" : "resume";
}

function startHooks(run: RunContext): Hook[] {
  return run.log.state.hooksStartedBy === run.hooks?.instance ? [] : hooksOn(run, "SessionStart");
}

function atStart(run: RunContext): Promise<Stop | undefined> {
  const event = "SessionStart";
  const source = sourceOf(run);
  return runHooks(run, {
    event,
    hooks: startHooks(run).filter(({ matcher }) => matches(matcher, source)),
    input: () => ({ source }),
    conclude: (said) => ({ outcome: { event, by: run.hooks?.instance ?? "", context: contextOf(event, said) } }),
  });
}

function beforeMessage(run: RunContext, message: UnsentMessage): Promise<Stop | undefined> {
  const event = "UserPromptSubmit";
  return runHooks(run, {
    event,
    hooks: hooksOn(run, event),
    input: () => ({ prompt: message.text }),
    conclude(said) {
      const { state } = run.log;
      const why = allOf(said, "block") ?? allOf(said, "halt");
      const outcome = {
        event,
        message: message.seq,
        refused: why !== undefined,
        context: contextOf(event, said),
      } as const;
      if (!why) return { outcome };
      const reason = say("hook_refused_message", { why });
      // A later message gets its own turn.
      if (state.unsent.length > 1) return { outcome, events: [notice("warning", reason)] };
      const canGoOn = message.before.turnOpen || (state.view.mode === "agent" && planUnderWay(state));
      return { outcome, stop: stopBecause(canGoOn ? "paused" : "failed", reason) };
    },
  });
}

export function claimAwaitsHooks(run: RunContext, { claim, stopHooks }: Attempt): boolean {
  return claim?.outcome === "completed" && stopHooks !== "passed" && hooksOn(run, "Stop").length > 0;
}

/** `Stop` for a step or a task. It comes before the checks, so they judge what it changes, and a block costs a try. */
export function afterClaim(run: RunContext, attempt: Attempt): Promise<Stop | undefined> {
  const event = "Stop";
  return runHooks(run, {
    event,
    hooks: hooksOn(run, event),
    input: () => ({
      stop_hook_active: attempt.stopHooks === "blocked",
      last_assistant_message: attempt.claim?.summary,
    }),
    conclude(said) {
      const output = whyGoOn(said);
      const inner = { lane: run.lane, advice: SATISFY_HOOK };
      const reason = say("hook_holds_work");
      const events: NewEvent[] = output
        ? [{ type: "try_failed", ...worded("reason", reason), output, ...scopeOf(laneIn(run)), inner }]
        : [];
      return { outcome: { event, blocked: output !== undefined }, events, stop: haltOf(said) };
    },
  });
}

/** `Stop` for a turn that ended with a reply or a plan. No record could hold a change, so none is kept. */
export async function afterReply(run: RunContext): Promise<Stop | undefined> {
  const event = "Stop";
  const { state } = run.log;
  const hooks = hooksOn(run, event);
  if (hooks.length === 0) return undefined;
  const key = (blocks: number): string => `Stop hook ${state.wokenAt} ${blocks}`;
  let blocks = 0;
  while (run.once.has(key(blocks))) blocks++;
  const reply = state.dialogue.at(-1);
  return runHooks(run, {
    event,
    hooks,
    discard: true,
    input: () => ({
      stop_hook_active: blocks > 0,
      last_assistant_message: reply?.role === "assistant" ? reply.text : "",
    }),
    conclude(said) {
      const why = whyGoOn(said);
      if (!why) return { outcome: { event, blocked: false }, stop: haltOf(said) };
      run.once.add(key(blocks));
      if (blocks + 1 >= run.tries) {
        const reason = say("hook_keeps_refusing", { count: blocks + 1, why });
        return { outcome: { event, blocked: false }, stop: stopBecause("failed", reason) };
      }
      const text = say("hook_holds_turn", { why });
      const events: NewEvent[] = [notice("info", text), { type: "note", lane: run.lane, text: english(text) }];
      return { outcome: { event, blocked: true }, events };
    },
  });
}

/** `"continue": false` comes before a block. */
function whyGoOn(said: Verdict[]): string | undefined {
  return haltOf(said) ? undefined : allOf(said, "block");
}
