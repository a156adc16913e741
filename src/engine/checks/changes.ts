import { namesFile, onlyLooks, pathWords } from "../../plan/checks/command.ts";
import { holdsCases, isListed, isProse, isRunnerSettings, isTestFile } from "../../plan/checks/test-files.ts";
import type { FileChange } from "../../session/changes.ts";
import { type Attempt, recordOfStep, type SessionState, stepOf, workOf } from "../../session/state.ts";
import { latestVersions } from "../../session/versions.ts";
import type { SeparatedChanges, TestHints, Workspace } from "../ports.ts";
import type { RunContext } from "../run/context.ts";

/** What a step has changed, as its proof needs it. */
export interface StepChanges extends SeparatedChanges {
  all: FileChange[];
  /** Changes to tests that were there when the step began. */
  toFoundTests: FileChange[];
  /** Earlier steps' changes to tests that were there when the plan began, but for those that already stand as shown. */
  earlier: { step: string | undefined; changes: FileChange[] }[];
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
  const earlier: StepChanges["earlier"] = [];
  const madeByPlan = new Set<string>();
  for (const { step, changes, inCopy, ledToRevision = 0 } of attempt.step ? state.work.values() : []) {
    const ofThisPlan = step !== undefined || ledToRevision >= (state.view.revisions[0]?.revision ?? 1);
    if (!ofThisPlan || step === attempt.step || inCopy || changes.length === 0) continue;
    const record = step ? recordOfStep(state, step) : undefined;
    const shown = record?.objection || record?.outcome !== "completed" ? [] : (record.changedTests ?? []);
    for (const { path, before } of changes) if (before === null && !isRunnerSettings(path)) madeByPlan.add(path);
    const open = changes.filter(({ path }) => !madeByPlan.has(path) && !shown.includes(path));
    const found = open.length > 0 ? (await tools.separate(open, hintsFor(run, step, checks))).tests : [];
    if (found.length > 0) earlier.push({ step, changes: found });
  }
  const changedOnlyAsTest = (path: string): boolean => tests.some((change) => change.path === path);
  const isCode = (name: string): boolean =>
    !isProse(name) && !isTestFile(name, hints.globs) && !isTestFile(`${name}/`) && !changedOnlyAsTest(name);
  const hasCode = code.some(({ path }) => !isProse(path)) || hints.listed.some(isCode);
  const toFoundTests = tests.filter(({ path, before }) => before !== null || isRunnerSettings(path));
  return { all, code, tests, toFoundTests, earlier, hasCode };
}

/** What a person saw counts before what the model has listed since. */
function hintsFor({ log: { state }, proof }: RunContext, id: string | undefined, checks: string[]): TestHints {
  const step = stepOf(state, id);
  const listed = state.approved.files.get(id ?? "") ?? step?.files ?? [];
  return {
    checks,
    listed,
    description: step ? `${step.title}\n${step.details ?? ""}` : (state.task ?? ""),
    globs: proof.tests,
  };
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
  if (onlyLooks(check) || tests.length === 0) return false;
  const words = pathWords(check);
  const namesItsCases =
    words.some(holdsCases) &&
    !words.some((word) => /[*?[{]/.test(word) || (!holdsCases(word) && isTestFile(`${word}/`)));
  return !namesItsCases || tests.some(({ path }) => !holdsCases(path) || namesFile(check, path));
}

export function pathsOf(changes: FileChange[]): string[] {
  return [...new Set(changes.map(({ path }) => path))];
}
