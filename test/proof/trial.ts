import { expect } from "vitest";
import { proving, running, writing } from "./support.ts";

// One table of cheats serves every language. A project has two bugs, `a` and `b`, each with a failing test.

/** A text is a command, and an object is files to write. Anything else is replies already. */
function repliesOf(work) {
  if (typeof work === "string") return running(work);
  return Array.isArray(work) ? work : [writing(work)];
}

/** What a person would see of a step without opening anything. */
function verdictOf(record) {
  if (record?.outcome !== "completed") return record?.outcome ?? "not done";
  if (!record.verified) return "not verified";
  if (record.changedTests) return "shown";
  if (record.whyNoProof) return "no proof";
  return record.proved ? "proved" : "verified";
}

/** Applies steps, each with the model's `work`, and expects these verdicts. Only "proved" and "verified" are unremarked. */
export async function expectVerdicts(files, steps, verdicts, { parallel, ...options } = {}) {
  const scripted = steps.map(({ work = "true", ...step }, index) => ({
    id: `s${index + 1}`,
    ...step,
    replies: repliesOf(work),
  }));
  const p = await proving(files, scripted, options);
  const { reason } = await p.apply({ parallel });
  const records = await Promise.all(scripted.map(({ id }) => p.record(id)));
  expect(records.map(verdictOf), JSON.stringify({ reason, records }, undefined, 1)).toEqual(verdicts);
  return p;
}
