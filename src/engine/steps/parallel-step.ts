import { compose, invert } from "../../session/changes.ts";
import type { NewEvent } from "../../session/log.ts";
import { type Attempt, type SessionState, type Work, workOf } from "../../session/state.ts";
import { english, say, worded } from "../../text/messages/index.ts";
import { withGrace } from "../calls/execute.ts";
import { askPerson, isAnswer, stopOf } from "../consent/ask.ts";
import { moveLoop } from "../move-loop.ts";
import { MERGED } from "../moves/prompts.ts";
import type { Conflict, Workspace } from "../ports.ts";
import { halted, laneIn, type RunContext, type Stop } from "../run/context.ts";
import { tickInRun } from "../ticks/in-run.ts";
import type { ActiveLanes } from "./active-lanes.ts";
import { conclude } from "./conclude.ts";
import { howStuck } from "./stuck.ts";

/**
 * One step, beside others. Its copy of the project lasts only while this works in it: the log has the step's changes,
 * so a later run, or a later try, builds a new copy from the project as it then is.
 */
export async function workInParallel(run: RunContext, lanes: ActiveLanes): Promise<Stop | undefined> {
  const { attempt } = laneIn(run);
  const project = run.workspace;
  const alive = (): boolean => attempt !== undefined && laneIn(run).attempt === attempt;
  if (!project || !attempt) return moveLoop(run, alive);
  while (alive()) {
    const work = workOf(run.log.state, attempt);
    if (!work) break;
    const parallel = { run, project, attempt, work, lanes, alive };
    const stop = halted(run) ?? (await (work.inCopy ? workInCopy(parallel) : merge(parallel, finishMerge)));
    if (stop) return stop;
  }
  return undefined;
}

interface ParallelStep {
  run: RunContext;
  project: Workspace;
  attempt: Attempt;
  work: Work;
  lanes: ActiveLanes;
  alive(): boolean;
}

/** Works until the step's check passes in the copy, then merges in the plan's order. */
async function workInCopy(parallel: ParallelStep): Promise<Stop | undefined> {
  const { run, project, work, lanes, alive } = parallel;
  const copying = lanes.withProjectTree(() => project.copy());
  const copy = await withGrace(copying, run.signal);
  if (!copy) {
    copying.then((late) => late.close()).catch(() => {});
    return halted(run) ?? { outcome: "interrupted" };
  }
  let passed = false;
  try {
    const conflicts = await moveChanges(parallel, copy, "branch");
    if (conflicts.length > 0) return await rerun(parallel, conflicts);
    const onChecksPassed = async (): Promise<undefined> => {
      passed = true;
    };
    const stop = await moveLoop({ ...run, workspace: copy, background: {} }, () => alive() && !passed, onChecksPassed);
    if (stop || !passed) return stop;
  } finally {
    await copy.close();
  }
  const stop = await awaitEarlierSteps(parallel);
  if (stop || !alive() || !work.inCopy) return stop;
  return merge(parallel, () => moveChanges(parallel, project, "project"));
}

/** Puts the step's changes in the project with `write`, and checks them there. On a conflict the step runs again. */
async function merge(
  parallel: ParallelStep,
  write: (parallel: ParallelStep) => Promise<Conflict[]>,
): Promise<Stop | undefined> {
  const merged = await parallel.lanes.withProjectTree(async () => {
    const conflicts = await write(parallel);
    if (conflicts.length > 0) return conflicts;
    const stop = await checkMerged(parallel);
    await tickInRun(parallel.run);
    return stop;
  });
  return Array.isArray(merged) ? rerun(parallel, merged) : merged;
}

/**
 * Writes what is left of a merge that a crash may have cut short. If the files have been edited since so that it cannot
 * be finished, the part that was merged leaves the project again.
 */
async function finishMerge({ run, project, attempt, work }: ParallelStep): Promise<Conflict[]> {
  const checksBegan = !attempt.claim || attempt.checking || attempt.passed.size > 0;
  if (checksBegan) return [];
  const { changes, conflicts } = await project.rebase(work.changes);
  if (conflicts.length === 0) {
    await project.write(changes);
    return [];
  }
  const back = await project.rebase(invert(work.changes));
  const clashing = new Set([...conflicts, ...back.conflicts].map(({ path }) => path));
  await project.write(back.changes.filter(({ path }) => !clashing.has(path)));
  await run.commit([{ type: "placed", work: work.key, where: "branch", changes: work.changes }]);
  return conflicts;
}

/** Rebases the step's changes onto a tree, and writes them. They are stored first, so that a crash while writing them can be mended. */
async function moveChanges(
  { run, work }: ParallelStep,
  tree: Workspace,
  where: "project" | "branch",
): Promise<Conflict[]> {
  if (where === "branch" && work.changes.length === 0) return [];
  const { changes, conflicts } = await tree.rebase(compose(work.changes));
  if (conflicts.length > 0) return conflicts;
  const told: NewEvent[] = where === "project" ? [{ type: "note", lane: run.lane, text: MERGED }] : [];
  await run.commit([{ type: "placed", work: work.key, where, changes }, ...told]);
  await tree.write(changes);
  return [];
}

/**
 * Runs the checks again on the merged tree. A failure is mended right there, since its cause may be an ignored file,
 * which no merge carries. The changes of a step that fails for good, or whose model is stuck, leave the project, so that
 * they stop no other.
 */
async function checkMerged({ run, project, attempt, work, alive }: ParallelStep): Promise<Stop | undefined> {
  const canStillPass = (): boolean =>
    attempt.tries < run.tries && (attempt.claim ? attempt.claim.outcome !== "failed" : !howStuck(laneIn(run)));
  const stop = await moveLoop(run, () => alive() && canStillPass());
  if (stop || !alive()) return stop;
  const { changes, conflicts } = await project.rebase(invert(work.changes));
  if (conflicts.length > 0) return moveLoop(run, alive);
  await project.write(changes);
  await run.commit([{ type: "placed", work: work.key, where: "branch", changes: work.changes }]);
  return undefined;
}

/** Waits for the parallel steps that come earlier in the plan. Where one has stopped, this stops with it. */
async function awaitEarlierSteps({ run, attempt, lanes, alive }: ParallelStep): Promise<Stop | undefined> {
  const ahead = (state: SessionState): string[] => {
    const order = state.view.plan?.steps.map(({ id }) => id) ?? [];
    const earlier = new Set(order.slice(0, order.indexOf(attempt.step ?? "")));
    return [...state.lanes.values()].filter((lane) => earlier.has(lane.attempt?.step ?? "")).map(({ id }) => id);
  };
  const stopAhead = (): Stop | undefined =>
    ahead(run.log.state)
      .map((lane) => lanes.stopped.get(lane))
      .find(Boolean);
  await run.log.until((state) => ahead(state).length === 0 || !alive() || !!state.halt || !!stopAhead());
  return halted(run) ?? stopAhead();
}

/** Drops the step's changes, and starts it again on top of the others. What it ran outside would run again, so that asks first. */
async function rerun({ run, attempt, work, alive }: ParallelStep, conflicts: Conflict[]): Promise<Stop | undefined> {
  const why = say("merge_conflicted", { files: conflicts.map(({ path }) => path).join(", ") });
  if (work.outside.length > 0) {
    const reply = await askPerson(run, `rerun ${attempt.id}`, { kind: "rerun", commands: work.outside });
    if (!isAnswer(reply)) return stopOf(reply);
    if (!reply.approved)
      return conclude(run, attempt, { outcome: "failed", ...worded("summary", say("not_merged", { why })) });
  }
  const { step = "" } = attempt;
  const next = run.newId();
  const events: NewEvent[] = [
    { type: "placed", work: work.key, where: "branch", changes: [] },
    { type: "step_reset", step, ...worded("why", say("merge_runs_again", { why })) },
    { type: "step_started", step, attempt: next, branch: true },
    {
      type: "note",
      lane: next,
      text: `An earlier go at this step was dropped: ${english(why)}. Start from the files as they are now.`,
    },
  ];
  await run.commit(() => (alive() ? events : []));
  return undefined;
}
