import { say, type Words } from "../../text/messages/index.ts";
import type { RunContext, Stop } from "./context.ts";
import { stopBecause } from "./context.ts";

const MOVES = { base: 200, perStep: 20 };
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Why the model must not be called again in this run, if there is a reason. */
export function whyNoMove(run: RunContext): Stop | undefined {
  const reason = overBudget(run);
  return reason ? stopBecause("paused", reason) : undefined;
}

function overBudget({ budget, spent, log }: RunContext): Words | undefined {
  const { usage } = log.state.view;
  const { moves = MOVES.base + MOVES.perStep * (spent.steps ?? 0), tokens, minutes } = budget;
  const used = usage.input + usage.output - spent.usageBefore.input - spent.usageBefore.output;
  const reached =
    (spent.moves >= moves && say("budget_moves", { count: moves })) ||
    (tokens !== undefined && used >= tokens && say("budget_tokens", { count: tokens })) ||
    (minutes !== undefined && log.now() - spent.since >= minutes * 60_000 && say("budget_minutes", { count: minutes }));
  return reached ? budgetReached(reached) : undefined;
}

export function budgetReached(amount: Words): Words {
  return say("budget_reached", { amount });
}

/** The milliseconds that the run has left, and its stop when they are up. Nothing where it has no budget of time. */
export function timeLeft({ budget: { minutes }, spent, log }: RunContext): { ms: number; stop: Stop } | undefined {
  if (minutes === undefined) return undefined;
  const ms = Math.min(LONGEST_TIMER_MS, spent.since + minutes * 60_000 - log.now());
  return { ms, stop: stopBecause("paused", budgetReached(say("budget_minutes", { count: minutes }))) };
}
