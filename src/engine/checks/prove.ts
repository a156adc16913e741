import { expectsFailure, onlyLooks } from "../../plan/checks/command.ts";
import type { FileChange } from "../../session/changes.ts";
import type { StepRecord } from "../../session/events.ts";
import type { Attempt } from "../../session/state.ts";
import { clip } from "../../text/text.ts";
import type { Workspace } from "../ports.ts";
import type { RunContext } from "../run/context.ts";
import { changesOfStep, isAccepted, isAgreed, mayStandOn, pathsOf, type StepChanges } from "./changes.ts";
import { type Alteration, passesOnCopy, resultOnCopy, takingOut, UNALTERED } from "./on-copy.ts";

// Two questions about a check that has passed: does it need the step's work, and were its tests bent?

const LONGEST_DIFF = 20_000;
export const PROOF_IS_OFF = "the extra runs are turned off (--no-proof)";

type Need = Pick<StepRecord, "proved" | "whyNoProof">;

export interface Proof {
  findings: Need & Pick<StepRecord, "changedTests" | "testsDiff" | "testsAccepted" | "objection">;
  /** The changed tests that no person has listed or accepted. */
  unagreed: string[];
}

/** Changes to tests, and the step that made them. */
type TestChanges = { step: string | undefined; changes: FileChange[] };

interface Subject {
  run: RunContext;
  workspace: Workspace;
  attempt: Attempt;
  check: string;
  changes: StepChanges;
}

/** `others` are further checks that have to pass for the step to end: bending their tests counts too. */
export async function prove(
  run: RunContext,
  attempt: Attempt,
  check: string | undefined,
  others: string[],
): Promise<Proof> {
  const { workspace } = run;
  const whyNoProof = check && (await whyNoCopiesFor(run, check));
  if (!workspace) return { findings: whyNoProof ? { whyNoProof } : {}, unagreed: [] };
  const checks = [...new Set([check ?? [], others].flat())];
  const changes = await changesOfStep(run, workspace, attempt, checks);
  const subject = { run, workspace, attempt, check: check ?? "", changes };
  const need = !check ? {} : whyNoProof ? { whyNoProof } : await needsTheWork(subject);
  // Rust keeps tests in its source files, so a skip can be there too.
  const skipping = await (await workspace.proofTools()).withNewSkips([
    ...changes.tests,
    ...changes.code.filter(({ path }) => path.endsWith(".rs")),
  ]);
  const skipped = need.proved === false ? await whySkipped(subject, skipping) : undefined;
  const bent = await bentTests(subject, checks, need);

  const own = skipped ? changes.tests : changes.all.filter(({ path }) => skipping.includes(path));
  const shown = [...bent.failing, ...bent.unknown, { step: attempt.step, changes: own }];
  const unagreedIn = (sets: TestChanges[]): string[] =>
    sets.flatMap(({ step, changes: made }) => pathsOf(made).filter((path) => !isAgreed(run, step, path)));
  const changedTests = pathsOf(shown.flatMap((set) => set.changes));
  if (changedTests.length === 0) return { findings: need, unagreed: [] };

  const testsAccepted = changedTests.every((path) => isAccepted(run.log.state, path));
  const unlisted = need.proved ? [] : unagreedIn(bent.failing);
  const objection =
    skipped ??
    (unlisted.length > 0 &&
      `a check passes only with changed tests that the plan did not list: ${unlisted.join(", ")}`);
  const distinct = new Map(
    shown.flatMap((set) => set.changes).map((change) => [`${change.path} ${change.after}`, change]),
  );
  const testsDiff = clip(await workspace.diff([...distinct.values()]), LONGEST_DIFF);
  const verdict = testsAccepted ? { testsAccepted } : objection && { objection };
  return { findings: { ...need, changedTests, testsDiff, ...verdict }, unagreed: [...new Set(unagreedIn(shown))] };
}

/** The copies that `prove` is likely to want, so that they can run beside the step's own check. */
export async function likelyCopies(
  run: RunContext,
  attempt: Attempt,
  check: string,
  others: string[],
): Promise<Alteration[]> {
  const { workspace } = run;
  if (!workspace || run.extraRuns.building.has(check) || (await whyNoCopiesFor(run, check))) return [];
  const changes = await changesOfStep(run, workspace, attempt, [...new Set([check, ...others])]);
  const parts = [codeFor(check, changes), mayStandOn(check, changes.toFoundTests) ? changes.toFoundTests : []];
  const copies = await Promise.all(parts.filter((part) => part.length > 0).map((part) => takingOut(workspace, part)));
  return copies.length > 0 ? [UNALTERED, ...copies.filter((copy) => copy !== undefined)] : [];
}

async function whyNoCopiesFor(run: RunContext, check: string): Promise<string | undefined> {
  if (!run.proof.on) return PROOF_IS_OFF;
  if (!run.workspace || run.checks.has(check)) return "its check is a function, which cannot run on a copy";
  if (expectsFailure(check)) return "its check expects a failure";
  return (await run.workspace.whyNoCopies()) && "this system cannot make a copy of the project to try it on";
}

/** A check that only looks at files stands on no test, so all that the step wrote is its work. */
function codeFor(check: string, { all, code }: StepChanges): FileChange[] {
  return onlyLooks(check) ? all : code;
}

async function needsTheWork({ run, workspace, attempt, check, changes }: Subject): Promise<Need> {
  const copy = await takingOut(workspace, codeFor(check, changes));
  if (!copy) return { whyNoProof: "its changes cannot be taken out, because the same lines have been edited since" };
  if (copy.changes.length > 0 && !(await passesOnCopy(run, "without_code", check, copy))) {
    if (await passesOnCopy(run, "control", check, UNALTERED)) return { proved: true };
    return {
      whyNoProof: "its check fails even on an unaltered copy, which has no network and none of the run's servers",
    };
  }
  // The work may still be there, in what the step built or installed.
  const without = await (await workspace.proofTools()).ignoredSince(attempt.since);
  if (without.length === 0 || (await passesOnCopy(run, "without_code", check, { ...copy, without })))
    return { proved: false };
  if (copy.changes.length > 0 && (await passesOnCopy(run, "control", check, { ...UNALTERED, without })))
    return { proved: true };
  const folders = [...new Set(without.map((path) => path.split("/")[0]))].slice(0, 3).join(", ");
  return { whyNoProof: `its check depends on ignored files that the step built or installed (${folders})` };
}

/** For a step that is not proved: why it looks as if it passed by skipping a test, if it does. */
async function whySkipped(subject: Subject, skipping: string[]): Promise<string | undefined> {
  const { run, workspace, check, changes } = subject;
  if (!changes.hasCode || changes.tests.length === 0 || onlyLooks(check)) return undefined;
  if (skipping.length > 0)
    return `it marks a test as skipped in ${skipping.join(", ")}, and its check does not need its code`;
  const start = await takingOut(workspace, changes.all);
  if (!start || (await outcomeOn(run, "starting_tree", check, start)) !== "fails") return undefined;
  return "its check failed before the step, and its changes to tests alone make it pass";
}

/** The changes to tests without which one of the checks fails, and those of which that cannot be told. */
async function bentTests(
  subject: Subject,
  checks: string[],
  need: Need,
): Promise<Record<"failing" | "unknown", TestChanges[]>> {
  const { run, attempt, changes } = subject;
  const own = { step: attempt.step, changes: changes.toFoundTests };
  const outcomes = await Promise.all(
    checks.map((check) =>
      check === subject.check && need.whyNoProof ? unknownIfRelevant(check, own) : withOldTests(subject, check, [own]),
    ),
  );
  if (outcomes.includes("fails")) return { failing: [own], unknown: [] };
  const unknown = outcomes.includes("unknown") ? [own] : [];
  // An earlier step may have bent a test that its own check did not run.
  const earlier =
    need.proved === undefined ? [] : changes.earlier.filter((set) => mayStandOn(subject.check, set.changes));
  const fails =
    earlier.length > 0 && run.proof.on && (await withOldTests(subject, subject.check, [...earlier, own])) === "fails";
  return { failing: fails ? earlier : [], unknown };
}

type Outcome = "passes" | "fails" | "unknown";

function unknownIfRelevant(check: string, { changes }: TestChanges): Outcome {
  return mayStandOn(check, changes) ? "unknown" : "passes";
}

async function withOldTests({ run, workspace }: Subject, check: string, sets: TestChanges[]): Promise<Outcome> {
  const changes = sets.flatMap((set) => set.changes);
  if (!mayStandOn(check, changes)) return "passes";
  const copy = (await whyNoCopiesFor(run, check)) ? undefined : await takingOut(workspace, changes);
  return copy ? outcomeOn(run, "old_tests", check, copy) : "unknown";
}

/** A failure that counts against a step has to happen twice, and the check has to pass on an unaltered copy. */
async function outcomeOn(
  run: RunContext,
  purpose: "starting_tree" | "old_tests",
  check: string,
  copy: Alteration,
): Promise<Outcome> {
  if (await passesOnCopy(run, purpose, check, copy)) return "passes";
  const [again, control] = await Promise.all([
    resultOnCopy(run, check, copy, true),
    resultOnCopy(run, check, UNALTERED),
  ]);
  if (!control.passed) return "unknown";
  return again.passed ? "passes" : "fails";
}
