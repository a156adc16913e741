import type { Plan, Step } from "../plan/plan.ts";
import type { AgentEventOf, StepRecord } from "../session/events.ts";
import { testsToAccept } from "../session/marks.ts";
import type { SessionView } from "../session/view.ts";
import { exactList, visibleLine } from "../text/display.ts";
import { nameSteps } from "./step-numbers.ts";
import type { Wording } from "./tone.ts";

// How far finished work can be trusted, in the words that every face uses.

export type Standing = "proved" | "verified" | "not verified";
export type RecordChanged = AgentEventOf<"record_changed">;
type Work = Pick<SessionView, "plan" | "records">;

/** Steps that share a reason. Work with no plan has no step, and gives an empty list. */
export interface SharedReason {
  steps: string[];
  reason: string;
}

export const VERIFYING = "Running finished steps' checks again";
export const FLAKY = "its check failed, and then passed with nothing changed";
export const TICKED = "it was ticked in the plan file";

/** `proved` means something only while `verified` is true. */
export function standingOf({ verified, proved }: Pick<Step, "verified" | "proved">): Standing {
  if (!verified) return "not verified";
  return proved ? "proved" : "verified";
}

export function countMarks(steps: Step[]): { verified: number; proved: number } {
  const verified = steps.filter((step) => step.verified);
  return { verified: verified.length, proved: verified.filter((step) => step.proved).length };
}

/** "3 verified, 2 proved". */
export function describeMarks(steps: Step[]): string {
  const { verified, proved } = countMarks(steps);
  return verified > 0 ? `${verified} verified, ${proved} proved` : "0 verified";
}

/** For verified work: whether its check needs it. Nothing is known of a step that was only ticked in a plan file. */
export function describeProof({ proved, whyNoProof }: StepRecord): string | undefined {
  if (proved) return "proved: its check fails without its changes";
  if (proved === false) return "not proved: its check also passes without its changes";
  return whyNoProof && `no proof: ${visibleLine(whyNoProof)}`;
}

/** Completed work's standing with its reason, to follow "Step 2 is". */
export function describeStanding(record: StepRecord): string {
  if (!record.verified) return `not verified${record.unverified ? `: ${visibleLine(record.unverified)}` : ""}`;
  const proof = describeProof(record);
  if (!proof) return "verified";
  return record.proved ? `verified and ${proof}` : `verified, ${record.proved === false ? "" : "with "}${proof}`;
}

/** "changed tests: test/a.js". */
export function describeChangedTests({ changedTests = [], testsAccepted }: StepRecord): string | undefined {
  if (changedTests.length === 0) return undefined;
  return `changed tests${testsAccepted ? ", accepted" : ""}: ${exactList(changedTests)}`;
}

/** What stands above the diff of changed tests. */
export function changedTestsHeading({ step, testsAccepted }: StepRecord, plan: Plan | undefined): string {
  const subject = nameSteps(plan, step ? [step] : []);
  return `Changed tests (${subject}), ${testsAccepted ? "accepted" : "for you to review"}:`;
}

/** The completed work that has this kind of reason, gathered by it. */
export function sharedReasons(
  records: StepRecord[],
  field: "notRechecked" | "whyNoProof" | "unverified",
): SharedReason[] {
  const stands = (record: StepRecord): boolean =>
    field === "whyNoProof" ? record.verified : record.outcome === "completed";
  const latestTask = records.findLast(({ step }) => !step);
  const having = records.filter((record) => record[field] && stands(record) && (record.step || record === latestTask));
  return groupBy(having, (record) => record[field]).map(([first, ...rest]) => ({
    steps: [first, ...rest].flatMap(({ step }) => step ?? []),
    reason: first[field] ?? "",
  }));
}

/** One line for each reason why checks were not run again. */
export function describeNotRechecked({ plan, records }: Work): string[] {
  return sharedReasons(records, "notRechecked").map((shared) => withReason("Not checked again", shared, plan));
}

/** One line for each reason why steps whose checks once passed are not verified. */
export function describeLostMarks({ plan, records }: Work): string[] {
  const checked = records.filter(({ step, check }) => step && check);
  return sharedReasons(checked, "unverified").map((shared) => withReason("Not verified", shared, plan));
}

/** One line for each reason why verified work could not be tried without its changes. */
export function describeNoProof({ plan, records }: Work): string[] {
  return sharedReasons(records, "whyNoProof").map((shared) => withReason("No proof", shared, plan));
}

function withReason(what: string, { steps, reason }: SharedReason, plan: Plan | undefined): string {
  return `${what} (${nameSteps(plan, steps)}): ${visibleLine(reason)}`;
}

/** The completed steps that are worth doing again: their check fails now, or passes only with tests that are in doubt. */
export function stepsToDoAgain({ plan, records }: Work): Step[] {
  if (!plan || plan.status === "ready") return [];
  const byStep = new Map(records.map((record) => [record.step, record]));
  const unfinished = plan.steps.filter(({ status }) => status !== "completed" && status !== "skipped");
  const unfinishedIds = new Set(unfinished.map(({ id }) => id));
  const awaitedChecks = new Set(unfinished.map(({ check }) => check));
  return plan.steps.filter(({ id, status, verified, check }) => {
    const record = byStep.get(id);
    if (status !== "completed" || verified || !record) return false;
    // A step that has yet to finish answers for a check that it broke, or shares.
    const awaited = unfinishedIds.has(record.brokenBy ?? "") || awaitedChecks.has(check);
    return record.objection !== undefined || (record.check?.passed === false && !awaited);
  });
}

/** Whether the `verify` command would be taken. */
export function canVerify({ plan, running }: Pick<SessionView, "plan" | "running">): boolean {
  return !running && (plan?.steps.some(({ status, check }) => status === "completed" && check) ?? false);
}

/** What is left for a person to do about proof, for a face with slash commands. */
export function slashHints(view: Work & Pick<SessionView, "running">): string[] {
  const { plan, records, running } = view;
  const changed = testsToAccept(records);
  const where = nameSteps(
    plan,
    changed.flatMap(({ step }) => step ?? []),
  );
  const again = running ? [] : stepsToDoAgain(view).map(({ id }) => id);
  const first = (plan?.steps.findIndex(({ id }) => id === again[0]) ?? 0) + 1;
  return [
    ...(changed.length > 0 ? [`Changed tests (${where}): /diff shows them, /accept accepts them`] : []),
    ...(again.length > 0 ? [`Not verified (${nameSteps(plan, again)}): /retry ${first} does step ${first} again`] : []),
  ];
}

/** Changes that are the same but for their step, so that fifty steps with one reason take one line. */
export function groupChanges(changes: RecordChanged[]): (RecordChanged & { steps: string[] })[] {
  const key = ({ why, record }: RecordChanged): string =>
    JSON.stringify(why === "not_rechecked" ? [why, record.notRechecked] : [why, record.outcome, record.unverified]);
  return groupBy(changes, key).map((group) => ({
    ...group[0],
    steps: group.flatMap(({ record }) => record.step ?? []),
  }));
}

export function describeChanges(changes: RecordChanged[], plan: Plan | undefined): Wording[] {
  return groupChanges(changes).map((change) => ({ ...describeChange(change, plan), details: [] }));
}

function describeChange(
  { why, record, steps }: RecordChanged & { steps: string[] },
  plan: Plan | undefined,
): Omit<Wording, "details"> {
  const subject = `${subjectOf(steps, plan)} ${steps.length > 1 ? "are" : "is"}`;
  const standing = record.verified ? "verified" : describeStanding(record);
  const now = record.outcome === "completed" && (record.step || record.check) ? ` ${subject} ${standing}.` : "";
  const tone = record.verified ? "good" : "warning";
  switch (why) {
    case "broken":
      return { tone: "warning", text: `${subject} ${standing}` };
    case "waiting":
      return { tone: "plain", text: `${subject} ${standing}` };
    case "restored":
      return { tone, text: `${subject} ${standing}${record.verified ? ": the check passes" : ""}` };
    case "flaky":
      return { tone: "warning", text: withReason("Flaky", { steps, reason: FLAKY }, plan) };
    case "not_rechecked":
      return {
        tone: "plain",
        text: withReason("Not checked again", { steps, reason: record.notRechecked ?? "" }, plan),
      };
    case "tests_accepted":
      return { tone: now ? tone : "plain", text: `Accepted the changed tests of ${nameSteps(plan, steps)}.${now}` };
    case "retired":
      return { tone: "plain", text: `The check of ${nameSteps(plan, steps)} will not run again.${now}` };
  }
}

function subjectOf(steps: string[], plan: Plan | undefined): string {
  return nameSteps(plan, steps).replace(/^./, (letter) => letter.toUpperCase());
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const groups = new Map<unknown, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}
