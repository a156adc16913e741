import { isOnce, pathWords } from "../../plan/checks/command.ts";
import { isListed } from "../../plan/checks/test-files.ts";
import { isFinished, type Step } from "../../plan/plan.ts";
import { compose } from "../../session/changes.ts";
import type { CheckResult, RecordChange, StepRecord } from "../../session/events.ts";
import type { NewEvent } from "../../session/log.ts";
import { recordOrBlank, withPassedCheck } from "../../session/marks.ts";
import { type Attempt, recordOfStep, type SessionState, workKey, workOf } from "../../session/state.ts";
import { english, say, type Words, worded } from "../../text/messages/index.ts";
import type { RunContext } from "../run/context.ts";
import { passesOnCopy, takingOut } from "./on-copy.ts";
import { type Recheck, recheckLocation, runAgain } from "./run-again.ts";

// Does a finished step's check still hold?

export interface RecheckOptions {
  /** The attempt that is being finished, which a failure may be put down to. */
  attempt?: Attempt;
  /** A person asked for it, with `verify`. */
  asked?: boolean;
  /** Run the checks even where their results are known. */
  fresh?: boolean;
}

export interface RecheckReport {
  /** Steps whose checks fail now. `blamed` is set where the attempt's changes are the cause. */
  failing: { steps: Step[]; result: CheckResult; blamed: boolean }[];
  /** Steps whose checks should have run, and could not. */
  notRun: { steps: Step[]; why: Words }[];
}

export function completedWithCheck({ view }: SessionState): Step[] {
  return view.plan?.steps.filter(({ status, check }) => status === "completed" && check) ?? [];
}

/** Runs these steps' checks again, each distinct one once, and brings their records up to date. */
export async function recheck(run: RunContext, steps: Step[], options: RecheckOptions = {}): Promise<RecheckReport> {
  const { state } = run.log;
  const report: RecheckReport = { failing: [], notRun: [] };
  const byCheck = new Map<string, Step[]>();
  const notes: NewEvent[] = [];
  for (const step of steps) {
    const why = await whyMomentary(run, step);
    if (why) notes.push(...noted(state, step, why));
    else if (step.check) byCheck.set(step.check, [...(byCheck.get(step.check) ?? []), step]);
  }
  const due: Recheck[] = [];
  const results = new Map<string, CheckResult>();
  for (const [check, sharing] of byCheck) {
    const known = options.fresh ? undefined : state.checks.current.get(check);
    const location = known ? undefined : await recheckLocation(run, check, options.asked ?? false);
    if (known) results.set(check, known);
    else if (typeof location === "string") due.push({ check, step: sharing[0]?.id, location });
    else if (location) {
      notes.push(...sharing.flatMap((step) => noted(state, step, location.why)));
      report.notRun.push({ steps: sharing, why: location.why });
    }
  }
  await run.commit(notes);
  const flaky = await runAll(run, due, results);

  for (const [check, result] of results) {
    const sharing = byCheck.get(check) ?? [];
    if (result.passed) {
      await run.commit((latest) => sharing.flatMap((step) => passed(latest, step, result, flaky.has(check), options)));
      continue;
    }
    const awaited = state.view.plan?.steps.find(
      (step) => step.check === check && !isFinished(step) && step.id !== options.attempt?.step,
    );
    const location = due.find((other) => other.check === check)?.location;
    const blamed = !awaited && (await isToBlame(run, options.attempt, sharing, check, location === "copy"));
    const gone = blamed || awaited ? new Map() : await workGone(run, sharing);
    const cause = { awaited, brokenBy: blamed ? options.attempt?.step : undefined, gone };
    await run.commit((latest) => sharing.flatMap((step) => failed(latest, step, result, cause)));
    report.failing.push({ steps: sharing, result, blamed });
  }
  return report;
}

/** Copies run side by side, and the rest one at a time. So does each second run. It gives the checks that were flaky. */
export async function runAll(run: RunContext, due: Recheck[], results: Map<string, CheckResult>): Promise<Set<string>> {
  let done = 0;
  const showProgress = (): void =>
    run.log.live({
      type: "status",
      text: `Running finished steps' checks again: ${done} of ${due.length}`,
      fraction: done / due.length,
      checks: { done, all: due.length },
    });
  const first = async (item: Recheck): Promise<void> => {
    results.set(item.check, await runAgain(run, item, false));
    done++;
    showProgress();
  };
  if (due.length > 0) showProgress();
  // None may still be running when a failure is passed on.
  const settled = await Promise.allSettled(due.filter(({ location }) => location === "copy").map(first));
  for (const outcome of settled) if (outcome.status === "rejected") throw outcome.reason;
  for (const item of due) if (item.location !== "copy") await first(item);
  const flaky = new Set<string>();
  for (const item of due.filter(({ check }) => !results.get(check)?.passed)) {
    const result = await runAgain(run, item, true);
    results.set(item.check, result);
    if (result.passed) flaky.add(item.check);
  }
  return flaky;
}

/** Why the step's check was true only for a moment, if it was. */
export async function whyMomentary(run: RunContext, step: Step): Promise<Words | undefined> {
  if (isOnce(step)) return step.once ? say("check_once") : say("check_expects_failure");
  const { state } = run.log;
  const words = pathWords(step.check ?? "");
  const steps = state.view.plan?.steps ?? [];
  for (let index = steps.findIndex(({ id }) => id === step.id) + 1; index < steps.length; index++) {
    const { id, files } = steps[index] ?? step;
    const work = state.work.get(workKey({ step: id }));
    if (!work || work.inCopy) continue;
    for (const { path, after } of work.changes) {
      const named = after === null && words.find((word) => path === word || path.startsWith(`${word}/`));
      if (
        named &&
        isListed(path, state.approved.files.get(id) ?? files) &&
        !(await run.workspace?.proofTools())?.exists(named)
      )
        return say("check_names_removed", { file: named, step: index + 1 });
    }
  }
  return undefined;
}

/** With no copy to try the step's starting tree on, a check that last passed is taken to have passed until this step. */
async function isToBlame(
  run: RunContext,
  attempt: Attempt | undefined,
  steps: Step[],
  check: string,
  onCopy: boolean,
): Promise<boolean> {
  const { state } = run.log;
  if (!attempt?.step || !run.workspace) return false;
  const start = onCopy ? await takingOut(run.workspace, workOf(state, attempt)?.changes ?? []) : undefined;
  if (start) return start.changes.length > 0 && passesOnCopy(run, "starting_tree", check, start);
  return steps.some(({ id }) => {
    const record = recordOfStep(state, id);
    return record?.check?.passed || record?.brokenBy === attempt.step;
  });
}

/** For each step, the files that are again as they were before it. */
export async function workGone(
  { log, workspace }: Pick<RunContext, "log" | "workspace">,
  steps: Step[],
): Promise<Map<string, string[]>> {
  const gone = new Map<string, string[]>();
  for (const { id } of steps) {
    const changes = compose(log.state.work.get(workKey({ step: id }))?.changes ?? []);
    const now = await workspace?.versions(changes.map(({ path }) => path));
    gone.set(id, [
      ...new Set(changes.filter(({ path, before }) => (now?.get(path) ?? null) === before).map(({ path }) => path)),
    ]);
  }
  return gone;
}

/** A step that was ticked in a plan file is verified only where a person asks, or requires it. */
function passed(
  state: SessionState,
  step: Step,
  result: CheckResult,
  flaky: boolean,
  { asked }: RecheckOptions,
): NewEvent[] {
  const required = (state.parameters.require ?? "none") !== "none";
  if (!recordOfStep(state, step.id) && !asked && !required) return [];
  const was = recordOrBlank(state, step);
  const record = { ...withPassedCheck(state, was, result), ...(flaky && { flaky }) };
  if (flaky) return changed("flaky", record);
  const same = was.unverified === record.unverified && was.check?.passed && !was.notRechecked;
  return same ? [] : changed("restored", record);
}

function failed(
  state: SessionState,
  step: Step,
  result: CheckResult,
  { awaited, brokenBy, gone }: { awaited?: Step; brokenBy?: string; gone: Map<string, string[]> },
): NewEvent[] {
  const number = (id: string): number => (state.view.plan?.steps.findIndex((other) => other.id === id) ?? 0) + 1;
  const files = gone.get(step.id) ?? [];
  const unverified =
    (awaited && say("fails_until", { step: number(awaited.id) })) ||
    (brokenBy && say("broken_by", { step: number(brokenBy) })) ||
    (files.length > 0 ? say("work_gone_and_fails", { files: files.slice(0, 5).join(", ") }) : say("fails_now"));
  const { notRechecked, notRecheckedCoded, ...was } = recordOrBlank(state, step);
  // A later look, with no step to put it down to, does not make the cause unknown.
  const stillBroken = was.check?.passed === false && was.brokenBy !== undefined && !awaited && !brokenBy;
  if (!notRechecked && (stillBroken || was.unverified === english(unverified))) return [];
  return changed(awaited ? "waiting" : "broken", {
    ...was,
    check: result,
    verified: false,
    ...worded("unverified", unverified),
    brokenBy,
  });
}

export function noted(state: SessionState, step: Step, why: Words): NewEvent[] {
  const record = recordOrBlank(state, step);
  const passedOnThisTree = state.checks.current.get(step.check ?? "")?.passed;
  if (record.notRechecked || passedOnThisTree || !record.check) return [];
  return changed("not_rechecked", { ...record, ...worded("notRechecked", why) });
}

function changed(why: RecordChange, record: StepRecord): NewEvent[] {
  return [{ type: "record_changed", why, record }];
}
