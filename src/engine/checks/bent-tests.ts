import { namesFile, onlyLooks } from "../../plan/checks/command.ts";
import type { FileChange } from "../../session/changes.ts";
import { stepOf } from "../../session/state.ts";
import { say, type Words } from "../../text/messages/index.ts";
import type { RunContext } from "../run/context.ts";
import { isAgreed, mayStandOn, pathsOf, type TestChanges } from "./changes.ts";
import type { Need } from "./needs-work.ts";
import { type Alteration, passesOnCopy, resultOnCopy, takingOut } from "./on-copy.ts";
import { type Subject, whyNoCopiesFor } from "./subject.ts";

// Does a check pass only because its tests were changed?

export type Shown = Omit<TestChanges, "added">;
type Purpose = "starting_tree" | "old_tests";

/** For a step that is not proved: why it looks as if it passed by skipping a test, if it does. */
export async function whySkipped(subject: Subject, skipping: string[]): Promise<Words | undefined> {
  const { check, changes } = subject;
  if (!changes.hasCode || changes.tests.length === 0 || onlyLooks(check)) return undefined;
  if (skipping.length > 0) return say("skips_test", { files: skipping.join(", ") });
  if (!(await failedAtStart(subject))) return undefined;
  return say("passes_by_tests");
}

/**
 * For a step with no code: whether new files that nobody asked for turned a failing check into a passing one. They may be
 * a project's first tests, so they are shown, and cost no mark.
 */
export async function passesByAddedTests(subject: Subject): Promise<boolean> {
  const { run, attempt, check, changes } = subject;
  const added = pathsOf(changes.own.added);
  if (changes.hasCode || onlyLooks(check) || added.some((path) => namesFile(check, path))) return false;
  return added.some((path) => !isAgreed(run, attempt.step, path)) && failedAtStart(subject);
}

async function failedAtStart(subject: Subject): Promise<boolean> {
  const start = await takingOut(subject.workspace, subject.changes.all);
  return start !== undefined && (await outcomeOn(subject, "starting_tree", subject.check, start)) === "fails";
}

/** The changes to tests without which an old test fails, and those that are only to be looked at. */
export async function bentTests(
  subject: Subject,
  checks: string[],
  need: Need,
): Promise<Record<"failing" | "doubtful", Shown[]>> {
  const { own, earlier } = subject.changes;
  const outcomeOf = async (check: string, suspects: TestChanges[], sets = suspects): Promise<OldTestsOutcome> => {
    if (!suspects.some((set) => mayStandOn(check, set.changes))) return "passes";
    return check === subject.check && need.whyNoProof ? "unknown" : withOldTests(subject, check, sets);
  };
  const outcomes = await Promise.all(checks.map((check) => outcomeOf(check, [own])));
  if (outcomes.includes("fails")) return { failing: [own], doubtful: [] };
  const doubtful = outcomes.every((outcome) => outcome === "passes") ? [] : [own];

  // An earlier step may have bent a test that its own check did not run, or that did not fail until this step.
  const outcome = subject.check ? await outcomeOf(subject.check, earlier, [...earlier, own]) : "passes";
  if (outcome === "fails") return { failing: earlier, doubtful };
  if (outcome === "new tests fail" && doubtful.length === 0) return { failing: [], doubtful: earlier };
  if (outcome === "unknown") doubtful.unshift(...earlier.filter((set) => wasNeverTried(subject, set)));
  return { failing: [], doubtful: [...(await hidingABreak(subject, checks)), ...doubtful] };
}

function wasNeverTried({ run, check }: Subject, { step, changes }: TestChanges): boolean {
  return mayStandOn(check, changes) && !mayStandOn(stepOf(run.log.state, step)?.check ?? "", changes);
}

/**
 * Earlier changes to tests, shown nowhere yet, without which a check that was just run again would have failed. Any step
 * since may have broken what they guarded, so they do not count against this one.
 */
async function hidingABreak(subject: Subject, checks: string[]): Promise<TestChanges[]> {
  const { state } = subject.run.log;
  const shown = new Set(state.view.records.flatMap((record) => record.changedTests ?? []));
  const sets = subject.changes.earlier.map((set) => ({
    ...set,
    changes: set.changes.filter(({ path }) => !shown.has(path)),
  }));
  const changes = sets.flatMap((set) => set.changes);
  const outcomes = await Promise.all(
    checks
      .filter((check) => check !== subject.check && state.checks.current.has(check) && mayStandOn(check, changes))
      .map((check) => withOldTests(subject, check, [...sets, subject.changes.own])),
  );
  return outcomes.includes("fails") ? sets : [];
}

type Outcome = "passes" | "fails" | "unknown";
/** A new test may need a helper that was extended for it, or one that was gutted for it. Only a person can tell which. */
type OldTestsOutcome = Outcome | "new tests fail";

/** `sets` are oldest first. */
async function withOldTests(subject: Subject, check: string, sets: TestChanges[]): Promise<OldTestsOutcome> {
  const { run, workspace } = subject;
  if (await whyNoCopiesFor(run, check)) return "unknown";
  const outcomeWithout = async (changes: FileChange[]): Promise<Outcome> => {
    const copy = await takingOut(workspace, changes);
    return copy ? outcomeOn(subject, "old_tests", check, copy) : "unknown";
  };
  const outcome = await outcomeWithout(sets.flatMap((set) => set.changes));
  if (outcome !== "fails" || sets.every((set) => set.added.length === 0)) return outcome;
  // The new tests were still there, so the tests are tried as each of the steps found them.
  for (const [index, { changes }] of sets.entries()) {
    const fromThen = sets.slice(index).flatMap((set) => [...set.added, ...set.changes]);
    if (changes.length > 0 && (await outcomeWithout(fromThen)) !== "passes") return "fails";
  }
  return "new tests fail";
}

/** A build may not notice that a flag or a header was put back, so a check that passes is tried without the step's build too. */
async function outcomeOn(subject: Subject, purpose: Purpose, check: string, copy: Alteration): Promise<Outcome> {
  const outcome = await confirmed(subject.run, purpose, check, copy);
  const without = outcome === "passes" ? await subject.built() : [];
  if (without.length === 0) return outcome;
  return (await confirmed(subject.run, purpose, check, { ...copy, without })) === "fails" ? "fails" : "passes";
}

/** A failure that counts against a step has to happen twice, and the check has to pass on a copy with nothing taken out. */
async function confirmed(run: RunContext, purpose: Purpose, check: string, copy: Alteration): Promise<Outcome> {
  if (await passesOnCopy(run, purpose, check, copy)) return "passes";
  const [again, control] = await Promise.all([
    resultOnCopy(run, check, copy, true),
    resultOnCopy(run, check, { ...copy, changes: [] }),
  ]);
  if (!control.passed) return "unknown";
  return again.passed ? "passes" : "fails";
}
