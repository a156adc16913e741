import type { Lane } from "../../session/state.ts";
import { count } from "../../text/text.ts";
import { laneIn, type RunContext, type Stop } from "./context.ts";

const MOVES = { base: 200, perStep: 20 };
const MOST_STRIKES = 4;
const MOST_REPEATS = 5;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Why the model must not be called again in this run, if there is a reason. */
export function whyNoMove(run: RunContext): Stop | undefined {
  const lane = laneIn(run);
  if (lane.strikes >= MOST_STRIKES) {
    const reason = `The model sent ${MOST_STRIKES} unusable replies in a row. Resume to try again, or choose another --model or --wire.`;
    return { outcome: "failed", reason };
  }
  const reason = repeating(lane) ?? overBudget(run);
  return reason ? { outcome: "paused", reason } : undefined;
}

function repeating({ recent }: Lane): string | undefined {
  const last = recent.at(-1);
  if (!last) return undefined;
  const alike = recent.filter(({ call, output }) => call.tool === last.call.tool && output === last.output);
  if (alike.length < MOST_REPEATS) return undefined;
  const args = JSON.stringify(last.call.args);
  if (alike.filter(({ call }) => JSON.stringify(call.args) === args).length < MOST_REPEATS) return undefined;
  return `The model repeated one call to ${last.call.tool} ${MOST_REPEATS} times with the same result. Resume with a message that sets it right.`;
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

function budgetReached(amount: string): string {
  return `The run reached its budget of ${amount}. Resume to go on.`;
}

/** The milliseconds that the run has left, and its stop when they are up. Nothing where it has no budget of time. */
export function timeLeft({ budget: { minutes }, spent, log }: RunContext): { ms: number; stop: Stop } | undefined {
  if (minutes === undefined) return undefined;
  const ms = Math.min(LONGEST_TIMER_MS, spent.since + minutes * 60_000 - log.now());
  return { ms, stop: { outcome: "paused", reason: budgetReached(count(minutes, "minute")) } };
}
