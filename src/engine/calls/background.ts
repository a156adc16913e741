import { isTestFile } from "../../plan/checks/test-files.ts";
import { whyNotWritable } from "../../plan/limits/limits.ts";
import type { FileChange } from "../../session/changes.ts";
import { tickedFiles } from "../../session/origin.ts";
import { latestVersions } from "../../session/versions.ts";
import { say } from "../../text/messages/index.ts";
import { limitsInForce } from "../consent/limits-in-force.ts";
import { type RunContext, tellOnce } from "../run/context.ts";

const MOST_NAMED = 10;

/**
 * A command that goes on in the background can write between two calls, when the user may be writing too. Such changes
 * cannot be put down to the step, so undo leaves them. This warns of those that pass a limit or touch a test, and gives
 * the tests that no record shows yet.
 */
export async function noticeBackgroundChanges(run: RunContext): Promise<FileChange[]> {
  const { background, workspace } = run;
  if (!background.since || !workspace) return [];
  const { state } = run.log;
  const recorded = latestVersions(state);
  const { changes } = await workspace.changesSince(background.since);
  const unrecorded = changes
    .filter(({ path, after }) => recorded.get(path) !== after && !tickedFiles(state).includes(path))
    .map((change) => (recorded.has(change.path) ? { ...change, before: recorded.get(change.path) ?? null } : change));
  const limits = limitsInForce(state, workspace);
  const shown = new Set(state.view.records.flatMap(({ changedTests = [] }) => changedTests));
  const tests = unrecorded.filter(({ path }) => isTestFile(path, run.proof.tests) && !shown.has(path));
  const kinds = [
    ["background_beyond_limits", unrecorded.filter(({ path }) => whyNotWritable(path, limits))],
    ["background_tests", tests],
  ] as const;
  for (const [code, found] of kinds) {
    if (found.length === 0) continue;
    const more = found.length > MOST_NAMED ? `, and ${found.length - MOST_NAMED} more` : "";
    const files =
      found
        .slice(0, MOST_NAMED)
        .map(({ path }) => path)
        .join(", ") + more;
    await tellOnce(run, "warning", say(code, { files }));
  }
  return tests;
}
