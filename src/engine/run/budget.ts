import type { Budget } from "../../session/log.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { type RunContext, type Spent, type Stop, stopBecause } from "./context.ts";
import type { SessionLog } from "./session-log.ts";

const MOVES = { base: 200, perStep: 20 };
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** What the run has spent when this process takes it up: nothing, unless workers have had it before. */
export function spentSoFar({ state: { runSoFar, view }, now }: SessionLog): Spent {
  if (!runSoFar?.onWorkers) return { since: now(), moves: 0, usageBefore: view.usage };
  const { since, moves, usageBefore, steps, cost, unpricedBy } = runSoFar;
  return { since, moves, usageBefore, steps, money: { total: cost, unpricedBy, pending: new Set() } };
}

/** A worker's own budget, and that of the sender, both hold. */
export function tighterBudget(own: Budget, sender: Budget = {}): Budget {
  const least = (name: keyof Budget): number | undefined =>
    own[name] === undefined ? sender[name] : Math.min(own[name], sender[name] ?? own[name]);
  return { moves: least("moves"), tokens: least("tokens"), minutes: least("minutes"), cost: least("cost") };
}

/** Why the model must not be called again in this run, if there is a reason. */
export function whyNoMove(run: RunContext): Stop | undefined {
  const reason = overBudget(run);
  return reason ? stopBecause("paused", reason) : undefined;
}

/** The wait for a person's answer, which may take days, does not count. */
function timeSpent({ spent, log }: RunContext): number {
  return log.now() - spent.since - (log.state.runSoFar?.waited ?? 0);
}

function overBudget(run: RunContext): Words | undefined {
  const { budget, spent, log } = run;
  const { usage } = log.state.view;
  const { moves = MOVES.base + MOVES.perStep * (spent.steps ?? 0), tokens, minutes } = budget;
  const used = usage.input + usage.output - spent.usageBefore.input - spent.usageBefore.output;
  const reached =
    (spent.moves >= moves && say("budget_moves", { count: moves })) ||
    (tokens !== undefined && used >= tokens && say("budget_tokens", { count: tokens })) ||
    (minutes !== undefined && timeSpent(run) >= minutes * 60_000 && say("budget_minutes", { count: minutes }));
  return reached ? budgetReached(reached) : undefined;
}

export function budgetReached(amount: Words): Words {
  return say("budget_reached", { amount });
}

/** The milliseconds that the run has left, and its stop when they are up. Nothing where it has no budget of time. */
export function timeLeft(run: RunContext): { ms: number; stop: Stop } | undefined {
  const { minutes } = run.budget;
  if (minutes === undefined) return undefined;
  const ms = Math.min(LONGEST_TIMER_MS, minutes * 60_000 - timeSpent(run));
  return { ms, stop: stopBecause("paused", budgetReached(say("budget_minutes", { count: minutes }))) };
}
