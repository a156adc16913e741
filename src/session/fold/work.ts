import type { EventScope } from "../events.ts";
import type { Effects, EventOf } from "../log.ts";
import {
  type Attempt,
  type Lane,
  laneOf,
  MAIN,
  newLane,
  newWork,
  type SessionState,
  type Work,
  workKey,
} from "../state.ts";

type WorkEvent = EventOf<
  | "step_started"
  | "task_started"
  | "claimed"
  | "claim_dropped"
  | "check_started"
  | "check_ended"
  | "extra_check_started"
  | "extra_check"
  | "try_failed"
  | "record"
  | "step_reset"
  | "limits_settled"
  | "placed"
  | "reversal_started"
  | "undone"
  | "redone"
>;

/** The events of a step's life, from its start to its record and its undoing. */
export function foldWork(state: SessionState, event: WorkEvent): void {
  switch (event.type) {
    case "step_started":
      state.workBegan ??= event.at;
      startStep(state, event);
      break;
    case "task_started":
      state.workBegan ??= event.at;
      laneOf(state, MAIN).attempt = newAttempt(event.attempt, state.work.get(workKey(event))?.since ?? event.at);
      break;
    case "claimed": {
      const { attempt } = laneOf(state, event.lane);
      const presumedAt = event.presumed ? attempt?.moves : undefined;
      if (attempt) Object.assign(attempt, { claim: event.claim, presumedAt, passed: new Map() });
      if (attempt?.stopHooks === "passed") attempt.stopHooks = undefined;
      break;
    }
    case "claim_dropped": {
      const { attempt } = laneOf(state, event.lane);
      if (attempt) Object.assign(attempt, { claim: undefined, failure: undefined, rejection: undefined });
      break;
    }
    case "check_started": {
      const { attempt } = laneOf(state, event.inner.lane);
      const { mark, hooks } = event.inner;
      if (attempt) attempt.checking = { check: event.check, mark, since: event.at, hooks };
      if (event.inner.outside) workAt(state, event).outside.push(event.check);
      break;
    }
    case "check_ended":
      endCheck(state, event);
      break;
    case "extra_check_started":
      if (event.outside) workAt(state, event).outside.push(event.check);
      break;
    case "extra_check":
      if (event.inner.effects) addEffects(state, laneOf(state, event.inner.lane), event, event.inner.effects);
      break;
    case "try_failed":
      failTry(state, event);
      break;
    case "record":
      endWork(state, event);
      break;
    case "step_reset":
      endAttempt(state, event.step);
      break;
    case "limits_settled": {
      const work = state.work.get(event.work);
      if (work) Object.assign(work, { beyond: [], changes: [...work.changes, ...event.reverted] });
      forgetSeen(state, event.reverted);
      break;
    }
    case "placed":
      moveWork(state, event);
      break;
    case "reversal_started": {
      const work = event.redo ? state.undone.findLast(({ key }) => key === event.work) : state.work.get(event.work);
      if (work) work.writing = event.changes;
      break;
    }
    case "undone":
      undo(state, event);
      break;
    case "redone":
      redo(state, event);
      break;
  }
}

/** The work of this step or task, which is then the latest. */
export function workAt(state: SessionState, scope: EventScope): Work {
  const key = workKey(scope);
  const work = state.work.get(key) ?? newWork(key, scope.step);
  state.work.delete(key);
  state.work.set(key, work);
  return work;
}

export function addEffects(state: SessionState, lane: Lane, scope: EventScope, { changes, beyond }: Effects): void {
  const work = workAt(state, scope);
  const barred = new Set(beyond);
  work.changes = work.changes.concat(changes);
  work.changedAt = state.seq;
  work.writing = undefined;
  work.beyond = work.beyond.concat(changes.filter(({ path }) => barred.has(path)));
  // The model made these changes itself, so it may edit the files without reading them again.
  for (const { path } of changes) lane.seen.delete(path);
}

export function forgetSeen(state: SessionState, files: { path: string }[], lanes = [...state.lanes.values()]): void {
  for (const lane of lanes) for (const { path } of files) lane.seen.delete(path);
}

function newAttempt(id: string, since: number, step?: string): Attempt {
  return { id, step, since, moves: 0, tries: 0, passed: new Map(), blocked: new Map(), overtakenBy: [] };
}

function endAttempt(state: SessionState, step: string | undefined): void {
  for (const lane of state.lanes.values()) if (lane.attempt?.step === step) lane.attempt = undefined;
}

function startStep(state: SessionState, event: EventOf<"step_started">): void {
  if (event.branch) state.lanes.set(event.attempt, newLane(event.attempt));
  const lane = laneOf(state, event.branch ? event.attempt : MAIN);
  const work = workAt(state, event);
  work.inCopy = event.branch;
  work.since ??= event.at;
  lane.attempt = newAttempt(event.attempt, work.since, event.step);
  Object.assign(lane, { recent: [], strikes: 0, handover: undefined });
  state.verdict = undefined;
}

function endCheck(state: SessionState, event: EventOf<"check_ended">): void {
  const { check, passed, output, inner } = event;
  const lane = laneOf(state, inner.lane);
  if (inner.effects) addEffects(state, lane, event, inner.effects);
  const { attempt } = lane;
  if (!attempt || attempt.id !== event.attempt) return;
  // The checks passed on the files as they were before a hook changed them.
  if (attempt.checking?.hooks && inner.effects) attempt.passed.clear();
  if (inner.hooks) attempt.commitMessage = inner.hooks.message;
  attempt.checking = undefined;
  if (passed) attempt.passed.set(check, { check, passed, output });
  else if (inner.blocked) attempt.blocked.set(check, inner.blocked);
  else if (!inner.cut && !inner.hooks) {
    sendBack(attempt);
    attempt.failure = { check, passed, output };
    attempt.rejection = undefined;
  }
}

/** Only the model's own claim costs it a try. */
function sendBack(attempt: Attempt): void {
  if (attempt.presumedAt === undefined) attempt.tries++;
  attempt.claim = undefined;
}

function failTry(state: SessionState, event: EventOf<"try_failed">): void {
  const { reason, reasonCoded, output, attempt: id, inner } = event;
  const { attempt } = laneOf(state, inner.lane);
  if (!attempt || attempt.id !== id) return;
  sendBack(attempt);
  attempt.failure = undefined;
  attempt.rejection = { reason, reasonCoded, output, advice: inner.advice, findings: inner.findings };
}

function endWork(state: SessionState, { record }: EventOf<"record">): void {
  const main = laneOf(state, MAIN);
  const work = state.work.get(workKey({ step: record.step, attempt: main.attempt?.id }));
  if (work) work.record = record;
  if (work && record.outcome === "completed")
    Object.assign(work, { settled: work.changes.length, fallback: undefined });
  if (work && !record.step && main.attempt?.claim && record.outcome === "completed") work.completed = true;
  if (work && !record.step && !main.attempt?.claim && record.outcome === "completed")
    work.ledToRevision = state.revision + 1;
  endAttempt(state, record.step);
  if (!record.step) return;
  if (state.view.mode === "agent") state.turnOpen = state.unread;
  if (record.verified) for (const lane of state.lanes.values()) lane.attempt?.overtakenBy.push(record.step);
}

function moveWork(state: SessionState, { work: key, where, changes }: EventOf<"placed">): void {
  const work = state.work.get(key);
  if (!work) return;
  Object.assign(work, { changes, inCopy: where === "branch" });
  work.changedAt = state.seq;
  work.committed = undefined;
  work.settled = undefined;
  const lane = [...state.lanes.values()].find(({ attempt }) => attempt?.step === work.step);
  if (where === "project") {
    lane?.attempt?.passed.clear();
    workAt(state, { step: work.step });
  }
  forgetSeen(state, changes, [laneOf(state, MAIN)]);
}

function undo(state: SessionState, event: EventOf<"undone">): void {
  const key = event.inner.work;
  // A step that was skipped before it began has no work.
  const work = state.work.get(key) ?? newWork(key, event.step);
  state.work.delete(key);
  const { writing: written, ...rest } = work;
  state.undone.push({ ...rest, record: event.inner.record, undoneAt: event.seq, written });
  endAttempt(state, work.step);
  state.turnOpen = false;
  // A plan that was complete is stopped from here on, even if it was never started.
  state.started ||= state.view.plan?.status === "stopped";
  afterReversal(state, event);
}

function redo(state: SessionState, event: EventOf<"redone">): void {
  const work = state.undone.findLast(({ key }) => key === event.inner.work);
  if (!work) return;
  const { undoneAt, written, writing, redoneAround, ...restored } = work;
  for (const later of state.undone.filter((other) => other.undoneAt > undoneAt))
    later.redoneAround = (later.redoneAround ?? []).concat(work.changes.map(({ path }) => path));
  state.work.set(work.key, restored);
  state.undone = state.undone.filter((undone) => undone !== work);
  afterReversal(state, event);
}

/** The tree is no longer the one that the model read, or that checks passed on. */
function afterReversal(state: SessionState, event: EventOf<"undone" | "redone">): void {
  forgetSeen(state, event.files);
  for (const { attempt } of state.lanes.values()) attempt?.passed.clear();
}
