import { isFinished } from "../../plan/plan.ts";
import { findStep, stepNumber } from "../../plan/steps.ts";
import { refuse, WaymarkError } from "../../text/errors.ts";
import { say, worded, wordsIn } from "../../text/messages/index.ts";
import type { Command } from "../commands.ts";
import type { NewEvent } from "../log.ts";
import { notice } from "../notice.ts";
import { planUnderWay, recordOfStep, type SessionState } from "../state.ts";
import type { CommandContext } from "./context.ts";
import { decideLift } from "./limits.ts";
import { decideMessage } from "./message.ts";
import { halt, switchMode } from "./mode.ts";
import { decideTick } from "./origin.ts";
import { decideEdit, decideImport, decideRestore, decideStart, planAt, requirePlan, wake } from "./plan.ts";
import { decideReach, skip } from "./reach.ts";
import { retry, withdraw } from "./revise.ts";
import { decideRedo, decideUndo, resetStepsAfter } from "./undo.ts";
import { decideAcceptTests, decideVerify } from "./verify.ts";

const ONLY_IN_AGENT_MODE = say("only_in_agent_mode");

/** The events that follow from a command. It throws a `WaymarkError` or a `PlanError` where the command is refused. */
export function decide(state: SessionState, command: Command, given: CommandContext = {}): NewEvent[] {
  const { running } = state.view;
  switch (command.type) {
    case "message":
      return decideMessage(state, command, given);
    case "mode":
      return switchMode(state, command.mode);
    case "model":
      return [{ type: "model", model: command.model, inner: { origin: "picked", over: given.model } }];
    case "effort":
      return [{ type: "effort", effort: command.effort, inner: { origin: "picked", over: given.effort } }];
    case "rename":
      return [{ type: "title", title: command.title }];
    case "import":
      return decideImport(state, command);
    case "edit":
      return decideEdit(state, command);
    case "restore":
      return decideRestore(state, command);
    case "delete_plan":
      planAt(state, command.revision);
      if (running) refuse(say("stop_before_delete"));
      return [...withdraw(state, () => true), { type: "plan_deleted" }];
    case "start":
      return [...decideStart(state, command.revision), ...decideReach(state, command, given)];
    case "resume":
      return [...decideResume(state), ...decideReach(state, command, given)];
    case "tick":
      return decideTick(state, command.on);
    case "pause":
    case "interrupt":
      return halt(state, command.type === "pause" ? "paused" : "interrupted");
    case "retry":
      return [...decideRetry(state, command.step), ...switchMode(state, "agent"), wake(state, {}, given)];
    case "skip":
      return decideSkip(state, command.step);
    case "answer":
      return [decideAnswer(state, command), wake(state, {}, given)];
    case "lift":
      return decideLift(state, command.limit, given.limits);
    case "verify":
      return decideVerify(state, command.outdated, given);
    case "accept_tests":
      return decideAcceptTests(state, command.step);
    case "undo":
      return decideUndo(state, command.step, given.written ?? []);
    case "redo":
      return decideRedo(state, command.step, given.written ?? []);
  }
}

/** Only `start` leaves Plan mode. So outside Agent mode, `resume` continues the turn and retries no step. */
function decideResume(state: SessionState): NewEvent[] {
  const { mode, plan, running } = state.view;
  if (mode === "agent" && planUnderWay(state)) return retry(state);
  // Feedback on a plan that was never started must not become a task that changes files.
  if (mode === "agent" && plan?.status === "ready") return [];
  if (state.turnUnfinished && !state.turnOpen) return [{ type: "turn_reopened" }];
  const idle = planUnderWay(state) && !state.turnOpen && !running;
  return idle ? [notice("info", ONLY_IN_AGENT_MODE)] : [];
}

function decideRetry(state: SessionState, name: string): NewEvent[] {
  const step = findStep(requirePlan(state), name);
  if (step.status === "completed" && !step.verified) return doAgain(state, step.id);
  if (step.status !== "failed") refuse(say("nothing_to_retry", { step: stepNumber(state.view.plan, step.id) }));
  if (!state.started) refuse(say("start_to_retry"));
  return retry(state, step.id);
}

function doAgain(state: SessionState, step: string): NewEvent[] {
  const { status, revision } = requirePlan(state);
  if (status === "ready") refuse(say("not_started"));
  if (state.view.running) refuse(say("pause_before_again"));
  const standing = wordsIn(recordOfStep(state, step) ?? {}, "unverified") || say("never_verified");
  const why = worded("why", say("reset_as_asked", { standing }));
  // A plan that came with every step ticked is complete without ever having been started.
  const start: NewEvent[] = state.started ? [] : [{ type: "plan_started", revision, inner: { byPerson: false } }];
  return [{ type: "step_reset", step, ...why }, ...start, ...resetStepsAfter(state, step)];
}

function decideSkip(state: SessionState, name: string): NewEvent[] {
  const step = findStep(requirePlan(state), name);
  if (isFinished(step))
    refuse(
      say("already_finished", {
        step: stepNumber(state.view.plan, step.id),
        status: say(step.status === "skipped" ? "skipped" : "completed"),
      }),
    );
  return skip(state, step.id, "Skipped by the user.");
}

function decideAnswer(
  state: SessionState,
  { type, request: id, ...answer }: Extract<Command, { type: "answer" }>,
): NewEvent {
  const request = state.view.requests.find((open) => open.id === id);
  if (!request) throw new WaymarkError("not_found", say("request_closed"));
  if (request.kind === "question" && answer.approved && !answer.text?.trim()) {
    throw new WaymarkError("invalid", say("answer_needed", { question: request.question }));
  }
  return { type: "answer", request: id, answer };
}
