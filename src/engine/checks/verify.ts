import { isOnce } from "../../plan/checks/command.ts";
import { isFinished, type Step } from "../../plan/plan.ts";
import type { CheckResult } from "../../session/events.ts";
import type { VerifyScope } from "../../session/log.ts";
import { hasLostMark } from "../../session/marks.ts";
import { recordOfStep, type SessionState, workKey } from "../../session/state.ts";
import { latestVersions } from "../../session/versions.ts";
import { english, say, sentences, type Words } from "../../text/messages/index.ts";
import { effectsSince } from "../calls/effects.ts";
import { warnOfCutReversals } from "../cut-reversals.ts";
import type { Workspace } from "../ports.ts";
import { halted, type RunContext, type Stop, stopBecause, tellOnce } from "../run/context.ts";
import { ChecksCutShort } from "./on-copy.ts";
import { completedWithCheck, noted, recheck, runAll, workGone } from "./recheck.ts";
import { unmetRequirement } from "./require.ts";
import { endOfUnfinished, recheckLocation } from "./run-again.ts";

// The times, other than a step's end, at which finished steps' checks run again. None of them calls the model.

/** A run that only verifies. */
export function verify(run: RunContext, scope: VerifyScope): Promise<Stop> {
  return unlessCutShort(run, async () => {
    const { state } = run.log;
    const busy = await run.lockProject();
    if (busy) return busy;
    await endUnfinished(run);
    if (scope === "all") return verifyAll(run);
    await recheck(run, await outdatedSteps(state, run.workspace), { fresh: true });
    await warnOfLostWork(run);
    return unmetRequirement(state) ?? { outcome: "completed" };
  }).then((stop) => stop ?? { outcome: "interrupted" });
}

async function verifyAll(run: RunContext): Promise<Stop> {
  const { state } = run.log;
  const steps = completedWithCheck(state);
  const { failing, notRun } = await recheck(run, steps, { asked: true, fresh: true });
  await warnOfLostWork(run);
  const failed = failing.flatMap((failure) => failure.steps);
  const problems = [
    failed.length > 0 && say("verify_fails", { steps: nameSteps(state, failed) }),
    ...[...new Map(notRun.map(({ why }) => [english(why), why]))].map(([text, why]) => {
      const sharing = notRun.flatMap((other) => (english(other.why) === text ? other.steps : []));
      return say("verify_not_run", { steps: nameSteps(state, sharing), why });
    }),
    await problemWithCommonCheck(run, steps),
  ].filter(Boolean);
  return problems.length > 0 ? stopBecause("failed", sentences(...problems)) : { outcome: "completed" };
}

async function problemWithCommonCheck(run: RunContext, steps: Step[]): Promise<Words | undefined> {
  const check = run.log.state.parameters.check?.command;
  if (!check || steps.some((step) => step.check === check && !isOnce(step))) return undefined;
  const location = await recheckLocation(run, check, true);
  if (typeof location !== "string") return say("common_check_not_run", { check, why: location.why });
  const results = new Map<string, CheckResult>();
  await runAll(run, [{ check, location }], results);
  return results.get(check)?.passed ? undefined : say("common_check_fails", { check });
}

/** Before a plan goes on: the user may have stashed or edited what its finished steps wrote. */
export function recheckEditedSteps(run: RunContext): Promise<Stop | undefined> {
  return unlessCutShort(run, async () => {
    await endUnfinished(run);
    await recheck(run, await editedSteps(run.log.state, run.workspace), { fresh: true });
    await warnOfLostWork(run);
    return undefined;
  });
}

/**
 * At the end of a run in Agent mode. A completed plan's checks must hold after whatever came last: a skipped step, or
 * a task that followed the plan. A mark that a failed step cost comes back if that step's changes have left the project.
 */
export async function settleMarks(run: RunContext, stop: Stop): Promise<Stop> {
  const { state } = run.log;
  const complete = state.view.plan?.status === "completed";
  const lost = (): Step[] => (stop.outcome === "failed" ? lostMarks(state) : []);
  const steps = complete ? completedWithCheck(state) : lost();
  const cut = halted(run) ?? (await unlessCutShort(run, () => recheck(run, steps).then(() => undefined)));
  if (!cut) return (stop.outcome === "completed" && unmetRequirement(state)) || stop;
  if (complete) await run.commit((latest) => steps.flatMap((step) => noted(latest, step, say("stopped_first"))));
  return stop.outcome === "completed" && steps.some(({ id }) => recordOfStep(state, id)?.notRechecked) ? cut : stop;
}

/** Whether a run that verifies `outdated` marks would have anything to do. */
export async function hasOutdatedMarks(state: SessionState, workspace: Workspace | undefined): Promise<boolean> {
  return (
    workspace !== undefined &&
    ((await outdatedSteps(state, workspace)).length > 0 || (await editedWork(state, workspace)).length > 0)
  );
}

async function outdatedSteps(state: SessionState, workspace: Workspace | undefined): Promise<Step[]> {
  const unchecked = ({ id, check = "" }: Step): boolean => {
    const record = recordOfStep(state, id);
    // A step that was ticked in a plan file can meet `--require` only by having its check run.
    if (!record) return (state.parameters.require ?? "none") !== "none";
    return !state.checks.current.has(check) && record.check !== undefined && !record.notRechecked;
  };
  const afterPlan = state.view.plan?.status === "completed" ? completedWithCheck(state).filter(unchecked) : [];
  const outdated = new Set([...lostMarks(state), ...(await editedSteps(state, workspace)), ...afterPlan]);
  return completedWithCheck(state).filter((step) => outdated.has(step));
}

/** The completed steps, but for those after an undone one: their checks would fail for want of its work. */
function standingSteps(state: SessionState): Step[] {
  const steps = state.view.plan?.steps ?? [];
  const undone = steps.findIndex((step) => !isFinished(step) && state.undone.some((work) => work.step === step.id));
  return (undone < 0 ? steps : steps.slice(0, undone)).filter(({ status }) => status === "completed");
}

function lostMarks(state: SessionState): Step[] {
  return standingSteps(state).filter(
    (step) => step.check && !isOnce(step) && hasLostMark(state, recordOfStep(state, step.id)),
  );
}

async function editedSteps(state: SessionState, workspace: Workspace | undefined): Promise<Step[]> {
  return (await editedWork(state, workspace)).filter(({ check }) => check);
}

/** Completed steps with a file that is no longer as the session left it. */
async function editedWork(state: SessionState, workspace: Workspace | undefined): Promise<Step[]> {
  const completed = standingSteps(state);
  if (!workspace || completed.length === 0) return [];
  const left = latestVersions(state);
  const now = await workspace.versions([...left.keys()]);
  const isEdited = ({ path }: { path: string }): boolean => (now.get(path) ?? null) !== left.get(path);
  return completed.filter(({ id }) => state.work.get(workKey({ step: id }))?.changes.some(isEdited));
}

/** Where no failing check has said so, as for a step that has none. */
async function warnOfLostWork(run: RunContext): Promise<void> {
  await warnOfCutReversals(run);
  const { state } = run.log;
  const edited = await editedWork(state, run.workspace);
  const unnoticed = edited.filter(({ id }) => recordOfStep(state, id)?.check?.passed !== false);
  const gone = await workGone(run, unnoticed);
  for (const step of unnoticed) {
    const files = gone.get(step.id)?.slice(0, 5).join(", ");
    const name = nameSteps(state, [step]);
    if (files) await tellOnce(run, "warning", say("work_gone", { steps: name, files }));
  }
}

async function endUnfinished(run: RunContext): Promise<void> {
  const { state } = run.log;
  if (state.checks.unfinished)
    await run.commit(endOfUnfinished(state, await effectsSince(run, state.checks.unfinished.mark)));
}

async function unlessCutShort(run: RunContext, work: () => Promise<Stop | undefined>): Promise<Stop | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ChecksCutShort) return halted(run) ?? { outcome: "interrupted" };
    throw error;
  }
}

/** "step 2", "steps 2, 5". */
export function nameSteps({ view }: SessionState, steps: Step[]): Words {
  const numbers = steps.map(({ id }) => (view.plan?.steps.findIndex((step) => step.id === id) ?? 0) + 1);
  return say("steps_numbered", { count: numbers.length, numbers: numbers.toSorted((a, b) => a - b).join(", ") });
}
