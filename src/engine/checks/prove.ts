import type { StepRecord } from "../../session/events.ts";
import type { Attempt } from "../../session/state.ts";
import { say, worded } from "../../text/messages/index.ts";
import { clip } from "../../text/text.ts";
import type { RunContext } from "../run/context.ts";
import { bentTests, passesByAddedTests, type Shown, whySkipped } from "./bent-tests.ts";
import { changesOfStep, isAccepted, isAgreed, mayStandOn, pathsOf } from "./changes.ts";
import { codeFor, type Need, needsTheWork } from "./needs-work.ts";
import { type Alteration, takingOut, UNALTERED } from "./on-copy.ts";
import { whyNoCopiesFor } from "./subject.ts";

// Two questions about a check that has passed: does it need the step's work, and were its tests bent?

export const LONGEST_DIFF = 20_000;

export interface Proof {
  findings: Need & Pick<StepRecord, "changedTests" | "testsDiff" | "testsAccepted" | "objection" | "objectionCoded">;
  /** The changed tests that no person has listed or accepted. */
  unagreed: string[];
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
  if (!workspace) return { findings: whyNoProof ? worded("whyNoProof", whyNoProof) : {}, unagreed: [] };
  const checks = [...new Set([check ?? [], others].flat())];
  const changes = await changesOfStep(run, workspace, attempt, checks);
  const tools = await workspace.proofTools();
  let built: Promise<string[]> | undefined;
  const findBuilt = (): Promise<string[]> => (built ??= tools.ignoredSince(attempt.since));
  const subject = { run, workspace, attempt, check: check ?? "", changes, built: findBuilt };
  const need: Need = !check ? {} : whyNoProof ? worded("whyNoProof", whyNoProof) : await needsTheWork(subject);
  // Rust keeps tests in its source files, so a skip can be there too.
  const skipping = await tools.withNewSkips([
    ...changes.tests,
    ...changes.code.filter(({ path }) => path.endsWith(".rs")),
  ]);
  const skipped = need.proved === false ? await whySkipped(subject, skipping) : undefined;
  const bent = await bentTests(subject, checks, need);

  const byTestsAlone = skipped || (need.proved === false && (await passesByAddedTests(subject)));
  const own = byTestsAlone ? changes.tests : changes.all.filter(({ path }) => skipping.includes(path));
  const shown = [...bent.failing, ...bent.doubtful, { step: attempt.step, changes: own }];
  const unagreedIn = (sets: Shown[]): string[] =>
    pathsOf(sets.flatMap(({ step, changes: made }) => made.filter(({ path }) => !isAgreed(run, step, path))));
  const changedTests = pathsOf(shown.flatMap((set) => set.changes));
  if (changedTests.length === 0) return { findings: need, unagreed: [] };

  const testsAccepted = changedTests.every((path) => isAccepted(run.log.state, path));
  const unlisted = need.proved ? [] : unagreedIn(bent.failing);
  const objection = skipped ?? (unlisted.length > 0 && say("unlisted_tests", { files: unlisted.join(", ") }));
  const distinct = new Map(
    shown.flatMap((set) => set.changes).map((change) => [`${change.path} ${change.after}`, change]),
  );
  const testsDiff = clip(await workspace.diff([...distinct.values()]), LONGEST_DIFF);
  const verdict = testsAccepted ? { testsAccepted } : objection && worded("objection", objection);
  return { findings: { ...need, changedTests, testsDiff, ...verdict }, unagreed: unagreedIn(shown) };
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
  const parts = [codeFor(check, changes), mayStandOn(check, changes.own.changes) ? changes.own.changes : []];
  const copies = await Promise.all(parts.filter((part) => part.length > 0).map((part) => takingOut(workspace, part)));
  return copies.length > 0 ? [UNALTERED, ...copies.filter((copy) => copy !== undefined)] : [];
}
