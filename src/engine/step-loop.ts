import type { Entry } from "../session/log.ts";
import { laneOf, MAIN, planUnderWay, type SessionState } from "../session/state.ts";
import { workInBranch } from "./branch.ts";
import { prepareModel } from "./model.ts";
import { moveLoop } from "./move-loop.ts";
import { halted, laneIn, mention, type Run, type Stop } from "./run.ts";
import { endOfPlan, stepsToStart } from "./schedule.ts";
import { Turns } from "./turns.ts";

/** Advances a session for as long as there is something to do, and says why it stopped. */
export async function advance(run: Run): Promise<Stop> {
  const { state } = run.journal;
  for (;;) {
    const onPlan = state.view.mode === "agent" && planUnderWay(state);
    if (!onPlan && !state.turnOpen) return halted(run) ?? resting(state);
    const stop = halted(run) ?? (await getReady(run)) ?? (await (onPlan ? stepLoop(run) : takeTurn(run)));
    if (stop) return stop;
  }
}

/** The step loop. It starts the steps that may start, and works on each in its lane until all have ended or stopped. */
async function stepLoop(run: Run): Promise<Stop | undefined> {
  const { journal } = run;
  const { state } = journal;
  const width = await widthOf(run);
  const turns = new Turns();
  const working = new Map<string, Promise<void>>();
  try {
    for (;;) {
      const { wokenAt, revision } = state;
      if (turns.mayStartMore()) await run.commit((latest) => stepsToStart(latest, width, run.newId));
      for (const { id, attempt, calls } of state.lanes.values()) {
        if (working.has(id) || turns.stopped.has(id) || !(attempt?.step || calls.length > 0)) continue;
        const lane = { ...run, lane: id };
        const work =
          id === MAIN
            ? moveLoop(lane, () => laneIn(lane).attempt === attempt && !!attempt?.step)
            : workInBranch(lane, turns);
        working.set(
          id,
          turns.track(id, work).finally(() => working.delete(id)),
        );
      }
      if (working.size === 0) return turns.stop() ?? halted(run) ?? endOfPlan(state);

      // An answer or an edit may free more work while the other lanes are still busy.
      const done = new AbortController();
      await Promise.race([
        ...working.values(),
        journal.until((now) => now.wokenAt > wokenAt || now.revision > revision, done.signal),
      ]);
      done.abort();
      if (state.wokenAt > wokenAt) turns.wakeWaiting();
    }
  } finally {
    await Promise.all(working.values());
  }
}

/** The user's turn in Chat or Plan mode, or in Agent mode with no plan under way. */
async function takeTurn(run: Run): Promise<Stop | undefined> {
  const { mode } = run.journal.state.view;
  await run.commit((state): Entry[] =>
    mode === "agent" && !laneOf(state, MAIN).attempt ? [{ type: "task_started", attempt: run.newId() }] : [],
  );
  const { attempt } = laneIn(run);
  const same = (state: SessionState): boolean => state.view.mode === mode && laneIn(run).attempt === attempt;
  return moveLoop(run, (state) => state.turnOpen && same(state) && !(mode === "agent" && planUnderWay(state)));
}

async function getReady(run: Run): Promise<Stop | undefined> {
  const { mode } = run.journal.state.view;
  if (run.once.has(`ready for ${mode}`)) return undefined;
  const stop = (mode === "agent" ? await run.lockProject() : undefined) ?? (await prepareModel(run));
  if (!stop) run.once.add(`ready for ${mode}`);
  return stop;
}

async function widthOf(run: Run): Promise<number> {
  const { parallel } = run.journal.state.course;
  const why = parallel > 1 && (run.whyNoBranches ?? (await run.workspace?.whyNoBranches()));
  if (why) await mention(run, "warning", `The steps run in order, not side by side. ${why}`);
  return why ? 1 : parallel;
}

/** The outcome where nothing is left to do. */
function resting({ view, verdict }: SessionState): Stop {
  if (verdict) return verdict;
  return { outcome: view.plan && view.plan.status !== "completed" ? "planned" : "completed" };
}
