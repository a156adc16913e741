import { invert } from "../../session/changes.ts";
import type { StepRecord } from "../../session/events.ts";
import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { type Attempt, type Fallback, scopeOf, type Work, workOf } from "../../session/state.ts";
import { exactList, visibleLine } from "../../text/display.ts";
import { english, say, type Words, worded } from "../../text/messages/index.ts";
import { clip, headline } from "../../text/text.ts";
import { laneIn, type RunContext } from "../run/context.ts";

// `--fallback-model`: work that has failed is put back, and done again by another model.

const LONGEST_OUTPUT = 4000;
const MOST_NAMED = 20;

/** The run as the lane's work sees it: once that has fallen back, Agent mode has the fallback model. */
export function withLaneModel(run: RunContext): RunContext {
  const { fallback, model } = run;
  const { attempt } = laneIn(run);
  if (!fallback || !attempt || !workOf(run.log.state, attempt)?.fallback) return run;
  return { ...run, model: (mode) => (mode === "agent" ? fallback : model(mode)) };
}

/** For the record: which model ended the work, where it could have been either of two. */
export function endedBy(run: RunContext, attempt: Attempt): Pick<StepRecord, "model" | "fallbackFrom"> {
  const failed = workOf(run.log.state, attempt)?.fallback;
  if (failed) return { model: (run.fallback ?? run.model("agent")).id, fallbackFrom: failed.from };
  return run.fallback ? { model: run.model("agent").id } : {};
}

export function mayFallBack(run: RunContext, attempt: Attempt): boolean {
  return run.fallback !== undefined && !workOf(run.log.state, attempt)?.fallback;
}

/** Stores the intent. `why` says in a sentence what went wrong. The move loop then calls `putBack`. */
export async function fallBack(run: RunContext, attempt: Attempt, why: Words): Promise<undefined> {
  const { failure, rejection } = attempt;
  const output = failure?.output ?? rejection?.output;
  const fallback = {
    from: run.model("agent").id,
    why: clip(english(why), LONGEST_OUTPUT),
    output: output && clip(output, LONGEST_OUTPUT),
  };
  await run.commit((): NewEvent[] =>
    laneIn(run).attempt === attempt ? [{ type: "fallback_started", ...scopeOf(laneIn(run)), fallback }] : [],
  );
  return undefined;
}

/**
 * Takes the failed work out of the project, and starts it again. Edits that others made since are kept, and a file in
 * which they clash with that stays as it is. `rebase` leaves out what is already so, which makes this safe to repeat.
 */
export async function putBack(run: RunContext, attempt: Attempt, work: Work, fallback: Fallback): Promise<undefined> {
  // A parallel step gets a new copy, so there is nothing to write.
  const tree = work.inCopy ? undefined : run.workspace;
  const { changes = [], conflicts = [] } = (await tree?.rebase(invert(work.changes.slice(work.settled)))) ?? {};
  const kept = [...new Set(conflicts.map(({ path }) => path))];
  if (changes.length > 0) await tree?.write(changes.filter(({ path }) => !kept.includes(path)));

  const { step } = attempt;
  const next = run.newId();
  const warnings = [
    kept.length > 0 && say("put_back_kept", { files: exactList(kept.slice(0, MOST_NAMED)) }),
    work.outside.length > 0 && say("put_back_outside", { commands: exactList([...new Set(work.outside)]) }),
  ].flatMap((text): NewEvent[] => (text ? [notice("warning", text, step)] : []));
  const { from } = fallback;
  const handed = (why: string): Words => say("fallback_takes_over", { model: run.model("agent").id, from, why });
  const why = visibleLine(headline(fallback.why, 200));
  await run.commit((): NewEvent[] => {
    const ended: NewEvent = { type: "put_back", work: work.key, lane: run.lane, kept, ...(!step && { task: next }) };
    if (laneIn(run).attempt !== attempt) return [{ ...ended, task: undefined }, ...warnings];
    if (!step) return [ended, notice("info", handed(why)), ...warnings, { type: "task_started", attempt: next }];
    // A parallel step starts at once, so that it keeps its place in the order of merges.
    const restart: NewEvent[] = work.inCopy ? [{ type: "step_started", step, attempt: next, branch: true }] : [];
    return [
      ended,
      { type: "step_reset", step, ...worded("why", handed(why.replace(/\.$/, ""))) },
      ...warnings,
      ...restart,
    ];
  });
  return undefined;
}
