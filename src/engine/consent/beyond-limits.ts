import { whyNotWritable } from "../../plan/limits/limits.ts";
import { changedFiles, compose, type FileChange, invert } from "../../session/changes.ts";
import type { Effects } from "../../session/log.ts";
import { limitsOf, MAIN, type SessionState, type Work, workOf } from "../../session/state.ts";
import type { Mark } from "../ports.ts";
import { laneIn, type RunContext, type Stop, tellOnce } from "../run/context.ts";
import { askPerson, isAnswer, stopOf } from "./ask.ts";

const MOST_WARNINGS = 10;

/** What changed since a snapshot, and which of it the limits do not allow. */
export async function effectsSince(run: RunContext, mark: Mark | undefined): Promise<Effects | undefined> {
  if (!mark || !run.workspace) return undefined;
  const { changes, skipped } = await run.workspace.changesSince(mark);
  const limits = limitsOf(run.log.state);
  for (const path of skipped.slice(0, MOST_WARNINGS)) {
    const beyond = whyNotWritable(path, limits) ? " It is beyond the limits, and cannot be reverted." : "";
    await tellOnce(
      run,
      "warning",
      `Undo does not cover ${path}: it is too large, unreadable, or was ignored until now.${beyond}`,
    );
  }
  return effectsIn(run.log.state, changes);
}

export function effectsIn(state: SessionState, changes: FileChange[]): Effects | undefined {
  if (changes.length === 0) return undefined;
  const limits = limitsOf(state);
  return { changes, beyond: changes.map(({ path }) => path).filter((path) => whyNotWritable(path, limits)) };
}

/** Work in this lane's tree whose changes beyond the limits still await the user's choice. */
export function unsettledWork(run: RunContext): Work | undefined {
  const { state } = run.log;
  const { attempt } = laneIn(run);
  const inTree = (work: Work): boolean =>
    run.lane === MAIN ? !work.inCopy : attempt !== undefined && work === workOf(state, attempt);
  return [...state.work.values()].find((work) => work.beyond.length > 0 && inTree(work));
}

/** The user keeps or reverts what a command changed beyond the limits. Not even `--yes` decides it. */
export async function settleLimits(run: RunContext, work: Work): Promise<Stop | undefined> {
  const limits = limitsOf(run.log.state);
  const beyond = compose(work.beyond).filter(({ path }) => whyNotWritable(path, limits));
  const files = changedFiles(beyond).map(({ path }) => path);
  const key = `limits ${work.key} ${laneIn(run).attempt?.id} ${work.changes.length}`;
  const reply = files.length > 0 ? await askPerson(run, key, { kind: "limits", files }) : { approved: true };
  if (!isAnswer(reply)) return stopOf(reply);
  if (reply.approved || !run.workspace) {
    await run.commit([{ type: "limits_settled", work: work.key, reverted: [] }]);
    return undefined;
  }
  const { changes, conflicts } = await run.workspace.rebase(invert(beyond));
  const clashing = new Set(conflicts.map(({ path }) => path));
  const reverted = changes.filter(({ path }) => !clashing.has(path));
  await run.workspace.write(reverted);
  if (clashing.size > 0) await tellOnce(run, "warning", `Edited since, so not reverted: ${[...clashing].join(", ")}`);
  const note = `The user reverted your changes beyond the limits, to: ${files.join(", ")}. Leave those files alone.`;
  await run.commit([
    { type: "limits_settled", work: work.key, reverted },
    { type: "note", lane: run.lane, text: note },
  ]);
  return undefined;
}
