import { onlyLooks } from "../../plan/checks/command.ts";
import { isListed } from "../../plan/checks/test-files.ts";
import type { FileChange } from "../../session/changes.ts";
import type { StepRecord } from "../../session/events.ts";
import { pathsOf, type StepChanges } from "./changes.ts";
import { passesOnCopy, takingOut, UNALTERED } from "./on-copy.ts";
import type { Subject } from "./subject.ts";

// Does a check that has passed need the step's work?

export type Need = Pick<StepRecord, "proved" | "whyNoProof">;

/** A check that only looks at files stands on no test, so all that the step wrote is its work. */
export function codeFor(check: string, { all, code }: StepChanges): FileChange[] {
  return onlyLooks(check) ? all : code;
}

export async function needsTheWork(subject: Subject): Promise<Need> {
  const { run, workspace, check, changes } = subject;
  const copy = await takingOut(workspace, codeFor(check, changes));
  if (!copy) return { whyNoProof: "its changes cannot be taken out, because the same lines have been edited since" };
  if (copy.changes.length > 0 && !(await passesOnCopy(run, "without_code", check, copy))) {
    if (await passesOnCopy(run, "control", check, UNALTERED)) return unlessByIgnoredEdits(subject);
    return {
      whyNoProof: "its check fails even on an unaltered copy, which has no network and none of the run's servers",
    };
  }
  // The work may still be there, in what the step built or installed.
  const without = await subject.built();
  if (without.length === 0 || (await passesOnCopy(run, "without_code", check, { ...copy, without })))
    return { proved: false };
  if (copy.changes.length > 0 && (await passesOnCopy(run, "control", check, { ...UNALTERED, without })))
    return { proved: true };
  return { whyNoProof: `its check depends on ignored files that the step built or installed (${foldersOf(without)})` };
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
  return { whyNoProof: `its check depends on ignored files that the step edited (${foldersOf(ignored)})` };
}

function foldersOf(paths: string[]): string {
  return [...new Set(paths.map((path) => path.split("/")[0]))].slice(0, 3).join(", ");
}
