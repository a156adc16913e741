import { changedFiles } from "../session/changes.ts";
import { noticeOfCommit } from "../session/commits.ts";
import { decide } from "../session/decide/decide.ts";
import { type UndoCommand, workToReverse } from "../session/decide/undo.ts";
import type { ChangedFile } from "../session/events.ts";
import type { Effects, NewEvent } from "../session/log.ts";
import { notice } from "../session/notice.ts";
import { type SessionState, scopeOf, type Work } from "../session/state.ts";
import { WaymarkError } from "../text/errors.ts";
import { inLines, say, wordsIn } from "../text/messages/index.ts";
import { effectsIn, warningsAbout } from "./calls/effects.ts";
import { INTERRUPTED } from "./calls/execute.ts";
import { endOfUnfinished } from "./checks/run-again.ts";
import { limitsInForce } from "./consent/limits-in-force.ts";
import { effectsOfMarks } from "./hooks/effects.ts";
import type { Mark, Workspace } from "./ports.ts";
import { reversalOf } from "./reversal.ts";
import type { SessionLog } from "./run/session-log.ts";

/**
 * Carries out an undo or a redo. What it will write is stored first, and `rebase` leaves out what is already
 * written. So it is safe to repeat one that a crash cut short, and a redo knows all that its undo wrote.
 */
export async function undoOrRedo(
  log: SessionLog,
  workspace: Workspace | undefined,
  command: UndoCommand,
  id?: string,
): Promise<void> {
  await log.commit(await endInterrupted(log.state, workspace));
  const work = workToReverse(log.state, command);
  const written = workspace && !work.inCopy ? await reverse(log, workspace, work, command.type === "redo") : [];
  await log.commit(decide(log.state, command, { written }), id);
  if (command.type === "undo") await log.commit(noticeOfCommit(work));
}

/** Ends the calls, hooks and checks that a crash cut short, so that what they had changed is undone with the rest. */
async function endInterrupted(state: SessionState, workspace: Workspace | undefined): Promise<NewEvent[]> {
  const events: NewEvent[] = [];
  const effectsOf = async (mark: Mark | undefined): Promise<Effects | undefined> => {
    if (!mark || !workspace) return undefined;
    const found = await workspace.changesSince(mark);
    const limits = limitsInForce(state, workspace);
    for (const text of warningsAbout(limits, found)) events.push(notice("warning", text));
    return effectsIn(limits, found.changes);
  };
  for (const lane of state.lanes.values()) {
    const [pending] = lane.calls;
    if (pending?.started) {
      const inner = { lane: lane.id, effects: await effectsOf(pending.started.mark) };
      const files = changedFiles(inner.effects?.changes ?? []);
      events.push({
        type: "call_ended",
        call: pending.call.id,
        ok: false,
        output: INTERRUPTED,
        files,
        ...pending.scope,
        inner,
      });
    }
    if (lane.hooking) {
      const effects = await effectsOfMarks(lane.hooking.marks, effectsOf);
      events.push({ type: "hooks_ended", lane: lane.id, effects, ...lane.hooking.scope });
    }
    if (lane.attempt?.checking) {
      const { check, mark } = lane.attempt.checking;
      const inner = { lane: lane.id, effects: await effectsOf(mark), cut: true };
      events.push({ type: "check_ended", check, passed: false, output: "Interrupted.", ...scopeOf(lane), inner });
    }
  }
  return [...events, ...endOfUnfinished(state, await effectsOf(state.checks.unfinished?.mark))];
}

async function reverse(log: SessionLog, workspace: Workspace, work: Work, redo: boolean): Promise<ChangedFile[]> {
  const writing = (): Promise<ChangedFile[]> => write(log, workspace, work, redo);
  if (!log.state.origin.tick) return writing();
  return (await import("./ticks/aside.ts")).withTicksAside(log, workspace, { work, redo }, writing);
}

async function write(log: SessionLog, workspace: Workspace, work: Work, redo: boolean): Promise<ChangedFile[]> {
  if (work.changes.length === 0) return [];
  const rebased = await reversalOf(workspace, log.state, work);
  if (rebased.conflicts.length > 0) {
    const conflicts = rebased.conflicts.map((one) =>
      say("conflict_in", { file: one.path, detail: wordsIn(one, "detail") }),
    );
    throw new WaymarkError(
      "conflict",
      say(redo ? "redo_conflict" : "undo_conflict", { conflicts: inLines(conflicts) }),
    );
  }
  const paths = new Set(rebased.changes.map(({ path }) => path));
  const beforeACrash = work.writing?.filter(({ path }) => !paths.has(path)) ?? [];
  const changes = [...beforeACrash, ...rebased.changes];
  await log.commit([{ type: "reversal_started", work: work.key, redo, changes }]);
  await workspace.write(rebased.changes);
  return changedFiles(changes);
}
