import { addLimits, withoutLimit } from "../../plan/limits/merge.ts";
import { addNews } from "../brief/news.ts";
import { foldCommit } from "../commits.ts";
import { type LogEvent, type RunParameters, toPublic } from "../log.ts";
import { laneOf, MAIN, type SessionState } from "../state.ts";
import { foldView } from "../view.ts";
import { foldChecks } from "./checks.ts";
import { foldAnswer, foldMessage, foldMode, foldRequest, foldTurnEnd, openTurn, supersedesTurn } from "./dialogue.ts";
import { foldFallback } from "./fallback.ts";
import { foldGuided } from "./guided.ts";
import { foldHooks, keepUnsent } from "./hooks.ts";
import { foldLane } from "./lane.ts";
import { foldListedFiles } from "./listed-files.ts";
import { foldOrigin } from "./origin.ts";
import { foldPlan } from "./plan.ts";
import { foldRunSoFar, foldWaiting } from "./run.ts";
import { foldWork } from "./work.ts";

/** Adds one event to the state. It changes `state` in place, and depends on nothing else. */
export function fold(state: SessionState, event: LogEvent): void {
  const shown = toPublic(event);
  if (shown) state.view = foldView(state.view, shown);
  state.seq = event.seq;
  if (event.command) state.commands.add(event.command);
  const { attempt } = laneOf(state, MAIN);
  const { turnOpen, unread } = state;
  if (supersedesTurn(event)) state.turnUnfinished = false;
  foldChecks(state, event);
  foldRunSoFar(state, event);
  route(state, event);
  foldGuided(state, event);
  addNews(state, event, attempt);
  if (event.type === "message") keepUnsent(state, event, { turnOpen, unread });
  for (const lane of state.lanes.values()) {
    if (lane.id !== MAIN && !lane.attempt && lane.calls.length === 0) state.lanes.delete(lane.id);
  }
  foldWaiting(state, event);
}

function route(state: SessionState, event: LogEvent): void {
  switch (event.type) {
    case "wake":
      wake(state, event.seq, event.course);
      state.verifyDue = event.verify;
      state.sender = event.sender;
      for (const tool of event.sender?.needApproval ?? []) state.needApproval.add(tool);
      break;
    case "worker_requires":
      state.parameters.require = event.require ?? state.parameters.require;
      state.parameters.check = event.check ?? state.parameters.check;
      break;
    case "halt":
      state.due = false;
      if (state.halt !== "interrupted") state.halt = event.how;
      break;
    case "run_started":
      Object.assign(state, { run: event.inner.run, due: false, verifyDue: undefined, halt: undefined });
      state.runStartedAt = event.seq;
      for (const lane of state.lanes.values()) Object.assign(lane, { strikes: 0, recent: [] });
      break;
    case "run_taken_over":
      state.run = event.run;
      break;
    case "run_ended":
      Object.assign(state, { run: undefined, halt: undefined, due: state.due || event.inner.again });
      if (event.cause === "until" || state.view.plan?.status === "completed")
        Object.assign(state.parameters, { until: undefined, phase: undefined });
      break;
    case "mode":
      foldMode(state);
      break;
    case "model":
      state.model = { name: event.model, ...event.inner };
      break;
    case "effort":
      state.effort = { level: event.effort, ...event.inner };
      break;
    case "turn_ended":
      foldTurnEnd(state, event);
      break;
    case "turn_reopened":
      openTurn(state);
      break;
    case "inherited":
      state.dialogue = [...event.dialogue];
      state.parameters.require = event.require;
      state.parameters.check = event.check;
      state.parameters.commit = event.commit;
      state.limits = addLimits([], event.limitSets ?? [event.limits]);
      break;
    case "limit_lifted":
      state.limits = addLimits(
        [],
        state.limits.map((limits) => withoutLimit(limits, event.limit)),
      );
      break;
    case "origin":
    case "ticked":
      foldOrigin(state, event);
      break;
    case "message":
      foldMessage(state, event);
      break;
    case "request":
      foldRequest(state, event);
      break;
    case "answer":
      foldAnswer(state, event);
      break;
    case "plan":
    case "plan_started":
    case "plan_deleted":
      foldPlan(state, event);
      break;
    case "conversation_started":
    case "told":
    case "note":
    case "move":
    case "call_started":
    case "call_ended":
      foldLane(state, event);
      break;
    case "files_sent":
      foldListedFiles(state, event);
      break;
    case "fallback_model":
    case "fallback_started":
    case "put_back":
      foldFallback(state, event);
      break;
    case "hooks_due":
    case "hooks_started":
    case "hooks_ended":
      foldHooks(state, event);
      break;
    case "commit_started":
    case "commit_ended":
      foldCommit(state, event);
      break;
    case "guided_started":
    case "title":
    case "usage_unreported":
    case "record_changed":
    case "rule":
    case "notice":
      break;
    default:
      foldWork(state, event);
  }
}

function wake(state: SessionState, seq: number, { until, limitSets, limits, ...rest }: RunParameters = {}): void {
  state.wokenAt = seq;
  // A run under way takes the work up, unless it has been told to stop.
  state.due = !state.run || state.halt !== undefined;
  state.parameters = { ...state.parameters, ...rest };
  state.limits = addLimits(state.limits, limitSets ?? [limits]);
  if (until !== undefined) Object.assign(state.parameters, { until: until ?? undefined, phase: rest.phase });
}
