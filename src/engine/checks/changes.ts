import { mayRun, onlyLooks } from "../../plan/checks/command.ts";
import { isListed, isProse, isRunnerSettings, isTestFile } from "../../plan/checks/test-files.ts";
import type { Step } from "../../plan/plan.ts";
import type { FileChange } from "../../session/changes.ts";
import { type Attempt, recordOfStep, type SessionState, workOf } from "../../session/state.ts";
import { latestVersions } from "../../session/versions.ts";
import { finder } from "../../text/finder.ts";
import type { ProofTools, SeparatedChanges, TestHints, Workspace } from "../ports.ts";
import type { RunContext } from "../run/context.ts";

/** One step's changes to tests. */
export interface TestChanges {
  step: string | undefined;
  /** To tests that were there when the step began, and to settings, which reach those even when they are new. */
  changes: FileChange[];
  /** The other new files. */
  added: FileChange[];
}

/** What a step has changed, as its proof needs it. */
export interface StepChanges extends SeparatedChanges {
  all: FileChange[];
  own: TestChanges;
  /** Those of the plan's earlier work, oldest first, but for files that already stand as shown. */
  earlier: TestChanges[];
  listed: string[];
  /** Whether it lists or changes anything but tests and prose. */
  hasCode: boolean;
}

export async function changesOfStep(
  run: RunContext,
  workspace: Workspace,
  attempt: Attempt,
  checks: string[],
): Promise<StepChanges> {
  const { state } = run.log;
  const tools = await workspace.proofTools();
  const all = workOf(state, attempt)?.changes ?? [];
  const hints = hintsFor(run, attempt.step, checks);
  const { code, tests } = await tools.separate(all, hints);
  const changedOnlyAsTest = (path: string): boolean => tests.some((change) => change.path === path);
  const isCode = (name: string): boolean =>
    !isProse(name) && !isTestFile(name, hints.globs) && !isTestFile(`${name}/`) && !changedOnlyAsTest(name);
  const hasCode = code.some(({ path }) => !isProse(path)) || hints.listed.some(isCode);
  const earlier = attempt.step ? await earlierChanges(run, tools, attempt.step, checks) : [];
  return { all, code, tests, own: testChanges(attempt.step, tests), earlier, listed: hints.listed, hasCode };
}

function testChanges(step: string | undefined, tests: FileChange[]): TestChanges {
  const isAdded = ({ path, before }: FileChange): boolean => before === null && !isRunnerSettings(path);
  return { step, changes: tests.filter((change) => !isAdded(change)), added: tests.filter(isAdded) };
}

async function earlierChanges(
  run: RunContext,
  tools: ProofTools,
  current: string,
  checks: string[],
): Promise<TestChanges[]> {
  const { state } = run.log;
  const earlier: TestChanges[] = [];
  const shown = new Set<string>();
  // Newest first, because a record also shows what the steps before it did to a test.
  for (const { step, changes, inCopy, ledToRevision = 0 } of [...state.work.values()].reverse()) {
    const ofThisPlan = step !== undefined || ledToRevision >= (state.view.revisions[0]?.revision ?? 1);
    if (!ofThisPlan || step === current || inCopy) continue;
    const record = step ? recordOfStep(state, step) : undefined;
    if (record?.outcome === "completed" && !record.objection)
      for (const path of record.changedTests ?? []) shown.add(path);
    const open = changes.filter(({ path }) => !shown.has(path));
    const tests = open.length > 0 ? (await tools.separate(open, hintsFor(run, step, checks))).tests : [];
    if (tests.length > 0) earlier.unshift(testChanges(step, tests));
  }
  return earlier;
}

const findStep = finder((step: Step) => step.id);

/** What a person saw counts before what the model has listed or written since. */
function hintsFor({ log: { state }, proof }: RunContext, id: string | undefined, checks: string[]): TestHints {
  const step = findStep(state.view.plan?.steps ?? [], id);
  const listed = state.approved.files.get(id ?? "") ?? step?.files ?? [];
  const worded = step && asFirstWorded(state, step);
  return {
    checks,
    listed,
    description: worded ? `${worded.title}\n${worded.details ?? ""}` : (state.task ?? ""),
    globs: proof.tests,
  };
}

/** The step as the user last left it, or else as it first appeared. */
function asFirstWorded({ view, published }: SessionState, step: Step): Step {
  const versions = view.revisions.flatMap(({ revision, by }) => {
    const version = findStep(published.get(revision)?.steps ?? [], step.id);
    return version ? [{ by, version }] : [];
  });
  return (versions.findLast(({ by }) => by === "user") ?? versions[0])?.version ?? step;
}

/** Whether a person started a plan whose step lists the test, or has accepted the test as it is now. */
export function isAgreed({ log: { state } }: RunContext, step: string | undefined, path: string): boolean {
  return isListed(path, state.approved.files.get(step ?? "")) || isAccepted(state, path);
}

export function isAccepted(state: SessionState, path: string): boolean {
  const { tests } = state.approved;
  return tests.has(path) && tests.get(path) === (latestVersions(state).get(path) ?? null);
}

/** False where the check runs no tests, or names the files of cases that it runs and these are others. */
export function mayStandOn(check: string, tests: FileChange[]): boolean {
  return !onlyLooks(check) && tests.some(({ path }) => mayRun(check, path));
}

export function pathsOf(changes: FileChange[]): string[] {
  return [...new Set(changes.map(({ path }) => path))];
}
