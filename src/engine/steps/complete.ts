import { isOnce } from "../../plan/checks/command.ts";
import { isListed } from "../../plan/checks/test-files.ts";
import { isFinished, type Step } from "../../plan/plan.ts";
import type { StepRecord } from "../../session/events.ts";
import { hasLostMark, UNREVIEWED } from "../../session/marks.ts";
import { type Attempt, MAIN, recordOfStep, type SessionState, stepOf, workOf } from "../../session/state.ts";
import { say, type Words, worded, wordsIn } from "../../text/messages/index.ts";
import { clip } from "../../text/text.ts";
import { noticeBackgroundChanges } from "../calls/background.ts";
import { pathsOf } from "../checks/changes.ts";
import { besideOwnCheck, ChecksCutShort } from "../checks/on-copy.ts";
import { LONGEST_DIFF, likelyCopies, type Proof, prove } from "../checks/prove.ts";
import { completedWithCheck, recheck, whyMomentary } from "../checks/recheck.ts";
import { shortfall } from "../checks/require.ts";
import { runCheck, whyNotChecked } from "../checks/run-check.ts";
import { nameSteps } from "../checks/verify.ts";
import { unsettledWork } from "../consent/beyond-limits.ts";
import type { RunContext, Stop } from "../run/context.ts";
import { commitAndConclude } from "./commit.ts";
import { conclude, dropClaim, failTry } from "./conclude.ts";

// From the model's claim to a completed step: its own checks, the earlier steps' checks, and its proof.

const mendOrRetire = (steps: Step[]): string =>
  `Make both hold, and call finish again. If that check is no longer meant to hold, retire it: update_plan with that step's id (${steps.map(({ id }) => id).join(", ")}) and once: true. If it contradicts the task, finish as failed and say so.`;
const MEET_REQUIREMENT =
  "Do the work in the code, leave existing tests as they were, and see that a test fails without your change. Then call finish again. If that cannot be done honestly, finish as failed and say why.";
const GET_A_CHECK =
  "Use update_plan to give the work a check that can run. If there can be none, finish as failed and say why.";
/** Work that the model never claimed is held to the strictest standard, whatever the run requires. */
const MUST_BE_PROVED = { parameters: { require: "proved" } } as const;

/** The first check that has yet to pass and can be run. */
export async function nextCheck(run: RunContext, attempt: Attempt): Promise<string | undefined> {
  for (const check of checksOf(run, attempt)) {
    if (!attempt.passed.has(check) && !(await whyNotChecked(run, attempt, check))) return check;
  }
  return undefined;
}

/** Runs one of the attempt's checks. The copies that its proof will need run meanwhile. */
export async function runNextCheck(run: RunContext, attempt: Attempt, check: string): Promise<Stop | undefined> {
  const { state } = run.log;
  const own = (): Promise<Stop | undefined> => runCheck(run, attempt, check);
  if (check !== ownCheck(state, attempt) || workOf(state, attempt)?.inCopy) return own();
  const copies = await likelyCopies(run, attempt, check, await otherChecks(run, attempt));
  return copies.length > 0 ? besideOwnCheck(run, check, copies, own) : own();
}

/** The check that verifies the work: the step's, or for a task with no plan that of `--check`. */
export function ownCheck(state: SessionState, { step }: Attempt): string | undefined {
  return step ? stepOf(state, step)?.check : state.parameters.check?.command;
}

/** Once a parallel step is merged, these include the checks that other steps passed without its changes. */
function checksOf(run: RunContext, attempt: Attempt): string[] {
  const { state } = run.log;
  const inCopy = run.workspace && workOf(state, attempt)?.inCopy;
  const overtaking = run.workspace && run.lane !== MAIN && !inCopy ? attempt.overtakenBy : [];
  const others = completedWithCheck(state).filter(
    (step) => overtaking.includes(step.id) && !isOnce(step) && !run.checks.has(step.check ?? ""),
  );
  const common = inCopy || expectsToFail(state, attempt) ? undefined : state.parameters.check?.command;
  return [ownCheck(state, attempt), common, ...others.map(({ check }) => check)].filter((check) => check !== undefined);
}

/** A step that is to leave the check of `--check` failing, as in a test-first plan, cannot be held to it. */
function expectsToFail(state: SessionState, attempt: Attempt): boolean {
  const common = state.parameters.check?.command;
  const check = ownCheck(state, attempt);
  return check === `! ${common}` && state.approved.checks.has(check);
}

/** The other checks that must hold when the step ends, and whose tests it could therefore have bent. */
async function otherChecks(run: RunContext, attempt: Attempt): Promise<string[]> {
  const { state } = run.log;
  const common = state.parameters.check?.command;
  const checks = new Set(common === undefined || expectsToFail(state, attempt) ? [] : [common]);
  for (const step of completedWithCheck(state)) {
    if (!step.check || checks.has(step.check) || recordOfStep(state, step.id)?.check?.passed === false) continue;
    if (!(await whyMomentary(run, step)) && !(await whyNotChecked(run, attempt, step.check))) checks.add(step.check);
  }
  return [...checks];
}

/** Ends an attempt whose own checks have passed: with its record, or with a failed try. */
export async function complete(run: RunContext, attempt: Attempt): Promise<Stop | undefined> {
  try {
    return await judgeAndRecord(run, attempt);
  } catch (error) {
    if (error instanceof ChecksCutShort) return undefined;
    throw error;
  }
}

async function judgeAndRecord(run: RunContext, attempt: Attempt): Promise<Stop | undefined> {
  const { state } = run.log;
  const { failing } = await recheck(run, attempt.step ? affectedSteps(state, attempt) : [], { attempt });
  const broken = failing.find(({ blamed }) => blamed);
  if (broken) {
    const { check, output } = broken.result;
    const steps = nameSteps(state, broken.steps);
    const reason = say("breaks_steps", { steps, titles: broken.steps.map(({ title }) => title).join("; "), check });
    return failTry(
      run,
      attempt,
      { ...worded("reason", reason), check, output },
      { advice: mendOrRetire(broken.steps) },
    );
  }
  // A check that ran again in the project itself may have written beyond the limits.
  if (unsettledWork(run)) return undefined;

  const { verdict, unagreed } = await verdictOn(run, attempt);
  const unproved = attempt.presumedAt !== undefined && shortfall(MUST_BE_PROVED, verdict, unagreed);
  if (unproved) return dropClaim(run, attempt, unproved);
  // A task with no check is held to `--require` only where it changed something, and no plan's checks cover it.
  const exempt = !attempt.step && !verdict.check && (state.view.plan !== undefined || !workOf(state, attempt));
  const short = exempt
    ? undefined
    : shortfall(state, { ...worded("unverified", say("no_check")), ...verdict }, unagreed);
  if (!short) return (state.parameters.commit ? commitAndConclude : conclude)(run, attempt, verdict);
  const { verified, unverified, unverifiedCoded, objection, objectionCoded, ...findings } = verdict;
  const reason = say("work_falls_short", {
    required: say(state.parameters.require === "proved" ? "proved" : "verified"),
    standing: short,
  });
  return failTry(run, attempt, worded("reason", reason), {
    advice: verdict.check ? MEET_REQUIREMENT : GET_A_CHECK,
    findings,
  });
}

/** Before the plan completes, all finished steps. Until then, those whose files this step changed, or whose mark it may give back. */
function affectedSteps(state: SessionState, attempt: Attempt): Step[] {
  const finished = completedWithCheck(state);
  if (state.view.plan?.steps.every((step) => step.id === attempt.step || isFinished(step))) return finished;
  const changed = pathsOf(workOf(state, attempt)?.changes ?? []);
  return finished.filter(({ id, files, check = "" }) => {
    const record = recordOfStep(state, id);
    if (record?.brokenBy === attempt.step || (state.checks.current.has(check) && hasLostMark(state, record)))
      return true;
    return changed.some((path) => isListed(path, files) || record?.files.some((file) => file.path === path));
  });
}

async function verdictOn(
  run: RunContext,
  attempt: Attempt,
): Promise<{ verdict: Partial<StepRecord>; unagreed: string[] }> {
  const command = ownCheck(run.log.state, attempt);
  const check = command === undefined ? undefined : attempt.passed.get(command);
  const { findings, unagreed } = await withBackgroundTests(
    run,
    await prove(run, attempt, check?.check, await otherChecks(run, attempt)),
  );
  if (!attempt.step && command === undefined) return { verdict: findings, unagreed };
  const { objection, objectionCoded, ...others } = findings;
  const unverified = (await whyUnverified(run, attempt, command)) ?? (objection && wordsIn(findings, "objection"));
  // An objection is what accepting the tests takes away, so it is kept only for a step that its check would verify.
  const kept = check ? findings : others;
  return { verdict: { check, verified: !unverified, ...worded("unverified", unverified), ...kept }, unagreed };
}

/** Tests that changed with no call to account for it are shown, and held against nobody: the user may have changed them. */
async function withBackgroundTests(run: RunContext, { findings, unagreed }: Proof): Promise<Proof> {
  const changes = await noticeBackgroundChanges(run);
  if (changes.length === 0) return { findings, unagreed };
  const changedTests = [...new Set([...(findings.changedTests ?? []), ...pathsOf(changes)])];
  const testsDiff = clip((findings.testsDiff ?? "") + (await run.workspace?.diff(changes)), LONGEST_DIFF);
  return {
    findings: { ...findings, changedTests, testsDiff, testsAccepted: undefined },
    unagreed: [...unagreed, ...pathsOf(changes)],
  };
}

async function whyUnverified(run: RunContext, attempt: Attempt, check: string | undefined): Promise<Words | undefined> {
  if (!check) return say("no_check");
  if (!attempt.passed.has(check)) return (await whyNotChecked(run, attempt, check)) ?? say("check_not_run");
  return run.log.state.unreviewedChecks.has(attempt.step ?? "") ? UNREVIEWED : undefined;
}
