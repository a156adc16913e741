import { onlyLooks } from "../../plan/checks/command.ts";
import { isListed } from "../../plan/checks/test-files.ts";
import type { FileChange } from "../../session/changes.ts";
import type { StepRecord } from "../../session/events.ts";
import { say, worded } from "../../text/messages/index.ts";
import { pathsOf, type StepChanges } from "./changes.ts";
import { passesOnCopy, takingOut, UNALTERED } from "./on-copy.ts";
import type { Subject } from "./subject.ts";

// Does a check that has passed need the step's work?

export type Need = Pick<StepRecord, "proved" | "whyNoProof" | "whyNoProofCoded">;

/** A check that only looks at files stands on no test, so all that the step wrote is its work. */
export function codeFor(check: string, { all, code }: StepChanges): FileChange[] {
  return onlyLooks(check) ? all : code;
}

export async function needsTheWork(subject: Subject): Promise<Need> {
  const { run, workspace, check, changes } = subject;
  const copy = await takingOut(workspace, codeFor(check, changes));
  if (!copy) return worded("whyNoProof", say("changes_entangled"));
  if (copy.changes.length > 0 && !(await passesOnCopy(run, "without_code", check, copy))) {
    if (await passesOnCopy(run, "control", check, UNALTERED)) return unlessByIgnoredEdits(subject);
    return worded("whyNoProof", say("fails_on_copy"));
  }
  // The work may still be there, in what the step built or installed.
  const without = await subject.built();
  if (without.length === 0 || (await passesOnCopy(run, "without_code", check, { ...copy, without })))
    return { proved: false };
  if (copy.changes.length > 0 && (await passesOnCopy(run, "control", check, { ...UNALTERED, without })))
    return { proved: true };
  return worded("whyNoProof", say("needs_built_files", { folders: foldersOf(without) }));
}

/** An edit to build output or to an installed package makes a check pass here, and in no other checkout. */
async function unlessByIgnoredEdits({ run, workspace, check, changes }: Subject): Promise<Need> {
  const unlisted = pathsOf(changes.code).filter((path) => !isListed(path, changes.listed));
  const ignored = unlisted.length > 0 ? await (await workspace.proofTools()).ignoredAmong(unlisted) : [];
  if (ignored.length === 0) return { proved: true };
  const copy = await takingOut(
    workspace,
    changes.code.filter(({ path }) => ignored.includes(path)),
  );
  if (copy && (await passesOnCopy(run, "without_code", check, copy))) return { proved: true };
  return worded("whyNoProof", say("needs_ignored_edits", { folders: foldersOf(ignored) }));
}

function foldersOf(paths: string[]): string {
  return [...new Set(paths.map((path) => path.split("/")[0]))].slice(0, 3).join(", ");
}
