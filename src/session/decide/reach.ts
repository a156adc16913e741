import { findPhase, type Phase, stepsInReach } from "../../plan/phases.ts";
import { isFinished, type Plan } from "../../plan/plan.ts";
import { findStep, stepsBefore } from "../../plan/steps.ts";
import { refuse } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import { changedFiles } from "../changes.ts";
import type { Command } from "../commands.ts";
import type { StepRecord } from "../events.ts";
import type { NewEvent } from "../log.ts";
import { notice } from "../notice.ts";
import { type SessionState, workKey } from "../state.ts";
import type { CommandContext } from "./context.ts";
import { requirePlan, wake } from "./plan.ts";
import { withdraw } from "./revise.ts";

/** Asks for a run of as much of the plan as the command names. A `resume` that names nothing keeps what was asked before. */
export function decideReach(
  state: SessionState,
  command: Extract<Command, { type: "start" | "resume" }>,
  given: CommandContext,
): NewEvent[] {
  const phase = command.phase === undefined ? undefined : findPhase(requirePlan(state), command.phase);
  const until = command.until === undefined ? undefined : findStep(requirePlan(state), command.until).id;
  const kept = command.type === "resume" && !phase && until === undefined;
  const reach = kept ? state.parameters : { until, phase: phase?.title };
  const optional = command.skipOptional ? stepsInReach(requirePlan(state), reach).filter((step) => step.optional) : [];
  return [
    ...(phase ? checkPhase(requirePlan(state), phase, until) : []),
    ...optional.flatMap((step) => (isFinished(step) ? [] : skip(state, step.id, "Skipped, since it is optional."))),
    wake(state, { parallel: command.parallel, ...(!kept && { ...reach, until: until ?? null }) }, given),
  ];
}

/** Phases may be run out of order, as independent stories are, but never without a word. */
function checkPhase(plan: Plan, { title, steps }: Phase, until: string | undefined): NewEvent[] {
  const open = steps.filter((step) => !isFinished(step));
  if (open.length === 0) refuse(say("phase_finished", { phase: title }));
  if (until !== undefined && !steps.some(({ id }) => id === until))
    refuse(say("not_in_phase", { step: until, phase: title }));
  const own = new Set(steps);
  const awaited = new Set(open.flatMap((step) => stepsBefore(plan, step)));
  const left = plan.steps.filter((step) => awaited.has(step) && !own.has(step) && !isFinished(step) && !step.optional);
  if (!left[0]) return [];
  const text = say("phase_runs_ahead", { phase: title, count: left.length, step: plan.steps.indexOf(left[0]) + 1 });
  return [notice("warning", text)];
}

export function skip(state: SessionState, step: string, summary: string): NewEvent[] {
  const work = state.work.get(workKey({ step }));
  const record: StepRecord = {
    step,
    outcome: "skipped",
    summary,
    files: work && !work.inCopy ? changedFiles(work.changes) : [],
    outside: work?.outside ?? [],
    verified: false,
  };
  return [...withdraw(state, (id) => id === step), { type: "record", record }];
}
