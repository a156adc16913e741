import { roundCost } from "../../session/usage.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { dollars } from "../../text/text.ts";
import type { Model, ModelFailure, ModelReply } from "../ports.ts";
import { budgetReached } from "./budget.ts";
import type { MoneySpent, RunContext, Stop } from "./context.ts";
import { stopBecause } from "./context.ts";

type Reply = ModelReply | ModelFailure;

/** Sends a request and counts its cost, unless the run's budget of money forbids it or could not be kept. */
export async function withinCostBudget(
  run: RunContext,
  model: Model,
  send: () => Promise<Reply>,
): Promise<Reply | { kind: "refused"; stop?: Stop }> {
  const { cost: budget } = run.budget;
  if (budget === undefined) return send();
  const unpriced = await firstUnpriced([model, ...laterModels(run)]);
  if (unpriced) return { kind: "refused", stop: cannotBeKept(unpriced, budget) };

  run.spent.money ??= { total: 0, pending: new Set() };
  const { money } = run.spent;
  while (mustWait(money, budget) && !run.signal.aborted) await firstOf(money.pending, run.signal);
  if (run.signal.aborted || run.log.state.halt) return { kind: "refused" };
  const reason = whyNoMore(money, budget);
  if (reason) return { kind: "refused", stop: stopBecause("paused", reason) };

  const counted: Promise<Reply> = send()
    .then((reply) => count(money, model, reply))
    .finally(() => money.pending.delete(counted));
  money.pending.add(counted);
  return counted;
}

/** The models that the run may go on to, so that a missing price shows before anything is spent. */
function laterModels({ log: { state }, model, fallback }: RunContext): Model[] {
  if (state.view.mode !== "agent" && !state.parameters.apply) return [];
  return [model("agent"), ...(fallback ? [fallback] : [])];
}

async function firstUnpriced(models: Model[]): Promise<Model | undefined> {
  for (const model of models) if (((await model.lookUp?.()) ?? "unknown") === "unknown") return model;
  return undefined;
}

function cannotBeKept({ id }: Model, budget: number): Stop {
  const reason = say("price_unknown", { model: id, budget: dollars(budget) });
  return stopBecause("failed", reason, "settings");
}

/** Parallel steps take turns where the requests under way may use up the rest, so that they overshoot no more than one would. */
function mustWait({ total, dearest = Number.POSITIVE_INFINITY, pending }: MoneySpent, budget: number): boolean {
  return pending.size > 0 && total + pending.size * dearest >= budget;
}

function firstOf(pending: MoneySpent["pending"], signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      signal.removeEventListener("abort", done);
      resolve();
    };
    signal.addEventListener("abort", done);
    Promise.race(pending).then(done, done);
  });
}

function whyNoMore({ total, unpricedBy }: MoneySpent, budget: number): Words | undefined {
  if (total >= budget) return budgetReached(dollars(budget));
  return unpricedBy && say("usage_unknown", { model: unpricedBy, budget: dollars(budget) });
}

function count(money: MoneySpent, { id }: Model, reply: Reply): Reply {
  if (reply.kind !== "reply") return reply;
  const { cost } = reply.usage;
  if (cost === undefined) money.unpricedBy = id;
  else Object.assign(money, { total: roundCost(money.total + cost), dearest: Math.max(money.dearest ?? 0, cost) });
  return reply;
}
