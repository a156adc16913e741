import type { NewEvent } from "../session/log.ts";
import { type Lane, laneOf, MAIN, planUnderWay, type SessionState } from "../session/state.ts";
import { say } from "../text/messages/index.ts";
import { noticeBackgroundChanges } from "./calls/background.ts";
import { missingCommonCheck } from "./checks/require.ts";
import { recheckEditedSteps, settleMarks } from "./checks/verify.ts";
import { warnOfLimits } from "./consent/limits-in-force.ts";
import { withdrawRequests } from "./consent/withdraw.ts";
import { afterReply } from "./hooks/around-turns.ts";
import { warnOfChangedHooks } from "./hooks/placement.ts";
import { moveLoop } from "./move-loop.ts";
import { prepareModel } from "./moves/model.ts";
import { type Decision, halted, laneIn, type RunContext, type Stop, tellOnce } from "./run/context.ts";
import { ActiveLanes } from "./steps/active-lanes.ts";
import { prepareCommits } from "./steps/commit.ts";
import { workInParallel } from "./steps/parallel-step.ts";
import { endOfPlan, stepsToStart } from "./steps/schedule.ts";
import { tickInRun } from "./ticks/in-run.ts";

/** Advances a session for as long as there is something to do, and says why it stopped. */
export async function advance(run: RunContext): Promise<Decision> {
  const stop = await workUntilStopped(run);
  const decidedAt = run.log.state.seq;
  await tickInRun(run);
  await noticeBackgroundChanges(run);
  await warnOfChangedHooks(run);
  return { stop: run.once.has("ready for agent") ? await settleMarks(run, stop) : stop, decidedAt };
}

async function workUntilStopped(run: RunContext): Promise<Stop> {
  const { state } = run.log;
  while (onPlan(state) || state.turnOpen) {
    const work = onPlan(state) ? stepLoop : takeTurn;
    const stop = halted(run) ?? (await getReady(run)) ?? (await work(run));
    if (stop) return stop;
  }
  return halted(run) ?? resting(state);
}

/** The step loop. It starts the steps that may start, and works on each in its lane until all have ended or stopped. */
async function stepLoop(run: RunContext): Promise<Stop | undefined> {
  const { state } = run.log;
  const width = await widthOf(run);
  const lanes = new ActiveLanes(state);
  run.spent.steps ??= state.view.plan?.steps.length;
  try {
    for (;;) {
      // A parallel step is ticked with its merge.
      if (lanes.working.length === 0) await tickInRun(run);
      const seen = { wokenAt: state.wokenAt, revision: state.revision };
      if (lanes.mayStartMore()) await run.commit((latest) => stepsToStart(latest, width, run.newId));
      for (const lane of state.lanes.values()) {
        if (hasWork(lane)) lanes.start(lane.id, () => workIn({ ...run, lane: lane.id }, lanes));
      }
      if (lanes.working.length === 0) return lanes.stop() ?? halted(run) ?? endOfPlan(state, width);
      await nextChange(run, lanes, seen);
    }
  } finally {
    await Promise.all(lanes.working);
  }
}

/** Even where its step was removed or skipped, a lane must give each pending call a result. */
function hasWork({ attempt, calls }: Lane): boolean {
  return attempt?.step !== undefined || calls.length > 0;
}

function workIn(run: RunContext, lanes: ActiveLanes): Promise<Stop | undefined> {
  if (run.lane !== MAIN) return workInParallel(run, lanes);
  const { attempt } = laneIn(run);
  return moveLoop(run, () => attempt?.step !== undefined && laneIn(run).attempt === attempt);
}

/** Waits for what may free more work: a lane's end, or an answer or an edit while the lanes are still busy. */
async function nextChange(
  run: RunContext,
  lanes: ActiveLanes,
  seen: Pick<SessionState, "wokenAt" | "revision">,
): Promise<void> {
  const done = new AbortController();
  const userActed = (state: SessionState): boolean => state.wokenAt > seen.wokenAt || state.revision > seen.revision;
  await Promise.race([...lanes.working, run.log.until(userActed, done.signal)]);
  done.abort();
}

/** The user's turn in Chat or Plan mode, or in Agent mode with no plan under way. */
async function takeTurn(run: RunContext): Promise<Stop | undefined> {
  const { mode } = run.log.state.view;
  await run.commit((state): NewEvent[] =>
    mode === "agent" && !laneOf(state, MAIN).attempt ? [{ type: "task_started", attempt: run.newId() }] : [],
  );
  const { attempt } = laneIn(run);
  const sameTurn = (state: SessionState): boolean =>
    state.turnOpen && !onPlan(state) && state.view.mode === mode && laneIn(run).attempt === attempt;
  const stop = await moveLoop(run, sameTurn);
  const { state } = run.log;
  // Work that the model has claimed as done has had its Stop hooks, before its checks.
  const replied = !state.turnOpen && !onPlan(state) && state.verdict && state.verdict.outcome !== "failed";
  return stop ?? (replied && !attempt?.claim ? afterReply(run) : undefined);
}

function onPlan(state: SessionState): boolean {
  return state.view.mode === "agent" && planUnderWay(state) !== undefined;
}

/** Takes the project and readies the model, once for each mode that the run works in. */
async function getReady(run: RunContext): Promise<Stop | undefined> {
  const { mode } = run.log.state.view;
  if (run.once.has(`ready for ${mode}`)) return undefined;
  const unready = mode === "agent" ? (missingCommonCheck(run) ?? (await run.lockProject())) : undefined;
  const stop = unready ?? (await prepareCommits(run)) ?? (await prepareModel(run));
  if (stop) return stop;
  run.once.add(`ready for ${mode}`);
  await run.commit((state) => withdrawRequests(state, "download"));
  await warnOfLimits(run);
  return onPlan(run.log.state) ? recheckEditedSteps(run) : undefined;
}

async function widthOf(run: RunContext): Promise<number> {
  const { parallel } = run.log.state.parameters;
  const why = parallel > 1 && (run.whyNoCopies ?? (await run.workspace?.whyNoCopies()));
  if (why) await tellOnce(run, "warning", say("not_parallel", { why }));
  return why ? 1 : parallel;
}

/** The outcome where nothing is left to do. */
function resting({ view, verdict }: SessionState): Stop {
  if (verdict) return verdict;
  return { outcome: view.plan && view.plan.status !== "completed" ? "planned" : "completed" };
}
