import { count } from "../../text/text.ts";
import type { RunContext, Stop } from "./context.ts";

const MOVES = { base: 200, perStep: 20 };
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Why the model must not be called again in this run, if there is a reason. */
export function whyNoMove(run: RunContext): Stop | undefined {
  const reason = overBudget(run);
  return reason ? { outcome: "paused", reason } : undefined;
}

function overBudget({ budget, spent, log }: RunContext): string | undefined {
  const { usage } = log.state.view;
  const { moves = MOVES.base + MOVES.perStep * (spent.steps ?? 0), tokens, minutes } = budget;
  const used = usage.input + usage.output - spent.usageBefore.input - spent.usageBefore.output;
  const reached =
    (spent.moves >= moves && count(moves, "move")) ||
    (tokens !== undefined && used >= tokens && count(tokens, "token")) ||
    (minutes !== undefined && log.now() - spent.since >= minutes * 60_000 && count(minutes, "minute"));
  return reached ? budgetReached(reached) : undefined;
}

export function budgetReached(amount: string): string {
  return `The run reached its budget of ${amount}. Resume to go on.`;
}

/** The milliseconds that the run has left, and its stop when they are up. Nothing where it has no budget of time. */
export function timeLeft({ budget: { minutes }, spent, log }: RunContext): { ms: number; stop: Stop } | undefined {
  if (minutes === undefined) return undefined;
  const ms = Math.min(LONGEST_TIMER_MS, spent.since + minutes * 60_000 - log.now());
  return { ms, stop: { outcome: "paused", reason: budgetReached(count(minutes, "minute")) } };
}
