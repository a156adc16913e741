import { stepNamed } from "../plan/steps.ts";
import type { StepRecord } from "../session/events.ts";
import type { SessionView } from "../session/view.ts";

/** A diff in git's form, as one piece for each file. */
export function splitDiff(diff: string): string[] {
  return diff.split(/(?<=\n)(?=diff --git )/);
}

/**
 * A diff view's parts, in the order in which they are shown: the records with changed tests, and then whatever else
 * `diff` holds. With no step's `name`, the diff is that of all the work.
 */
export function testsFirst(
  diff: string,
  { plan, records }: Pick<SessionView, "plan" | "records">,
  name?: string,
): { tests: StepRecord[]; rest: string } {
  const step = name && ((plan && stepNamed(plan, name)?.id) ?? name);
  const tests = records.filter((record) => record.testsDiff && (!step || record.step === step));
  const shown = new Set(tests.flatMap(({ testsDiff = "" }) => splitDiff(testsDiff)));
  const rest = splitDiff(diff).filter((file) => !shown.has(file));
  return { tests, rest: rest.join("") };
}
