import type { EventOf, LogEvent } from "../log.ts";
import { type Attempt, laneOf, MAIN, type SessionState, stepOf } from "../state.ts";
import {
  describeCheckFailure,
  describeCurrentStep,
  describeRecord,
  describeRevision,
  imagesOf,
  withAttachments,
} from "./descriptions.ts";

/**
 * Words an event for the model, once the state includes it. A conversation under way gets it through its lane's inbox,
 * and a later brief through the dialogue. `before` is the main lane's attempt from before the event.
 */
export function addNews(state: SessionState, event: LogEvent, before: Attempt | undefined): void {
  const main = laneOf(state, MAIN);
  switch (event.type) {
    case "message":
      tellMessage(state, event);
      break;
    case "move":
      if (event.stopped) tellStopped(state, event);
      break;
    case "turn_reopened":
      main.inbox.push({ text: "The user asks you to take up their last message again.", inBrief: true });
      break;
    case "request":
      tellQuestion(state, event);
      break;
    case "answer":
      tellAnswer(state, event);
      break;
    case "plan":
      tellRevision(state, event);
      break;
    case "plan_deleted":
      state.dialogue.push({ role: "note", text: "The user deleted the plan." });
      break;
    case "step_started":
      tellStart(state, event);
      break;
    case "step_reset":
      main.inbox.push({ text: `Step ${event.step} is pending again: ${event.why}.`, inBrief: false });
      break;
    case "check_ended":
      tellCheckFailure(state, event);
      break;
    case "try_failed": {
      const { attempt, inbox } = laneOf(state, event.inner.lane);
      if (attempt) inbox.push({ text: describeCheckFailure(attempt), inBrief: true });
      break;
    }
    case "record_changed":
      // The step that broke a check hears of it with its failed try.
      if (event.why === "broken" && !event.record.brokenBy)
        main.inbox.push({
          text: `Step ${event.record.step} is no longer verified: ${event.record.unverified}.`,
          inBrief: true,
        });
      break;
    case "record":
      tellRecord(state, event, before);
      break;
    case "undone":
    case "redone":
      tellUndo(state, event);
      break;
  }
}

function tellMessage(state: SessionState, event: EventOf<"message">): void {
  const { attached, seen, meaning } = event.inner;
  const folders = attached.map(({ name }) => name).filter((name) => /^[^/~.:][^:]*\/$/.test(name));
  const paths = [...Object.keys(seen), ...folders];
  const text = event.step ? `About step ${event.step}: ${event.text}` : event.text;
  state.dialogue.push({ role: "user", text, attachments: attached, paths, meaning });
  const midStep = state.view.mode === "agent" && laneOf(state, MAIN).attempt?.step !== undefined;
  for (const lane of state.lanes.values()) {
    const said = midStep || lane.id !== MAIN ? `The user says: ${text}` : text;
    lane.inbox.push({ text: withAttachments(said, attached), images: imagesOf(attached), paths, inBrief: true });
  }
}

function tellStopped(state: SessionState, { step, inner }: EventOf<"move">): void {
  const text = "Your reply was stopped there, before its end.";
  laneOf(state, inner.lane).inbox.push({ text, inBrief: true });
  if (!step) state.dialogue.push({ role: "note", text });
}

function tellQuestion(state: SessionState, { request }: EventOf<"request">): void {
  if (request.kind !== "question") return;
  const options = request.options?.map((option, index) => `\n${index + 1}. ${option}`).join("") ?? "";
  state.dialogue.push({ role: "assistant", text: request.question + options });
}

function tellAnswer(state: SessionState, { request: id, answer }: EventOf<"answer">): void {
  const request = answer?.text && [...state.requests.values()].findLast((other) => other.id === id);
  if (!request || !answer.text) return;
  state.dialogue.push({ role: "user", text: answer.text });
  // The answer to a question reaches the conversation as its call's result.
  if (request.body.kind !== "question")
    laneOf(state, request.lane).inbox.push({ text: `The user says: ${answer.text}`, inBrief: true });
}

function tellRevision(state: SessionState, { plan, changes, by, fresh, reason, inner }: EventOf<"plan">): void {
  for (const lane of state.lanes.values()) {
    if (fresh || lane.id === inner.lane) continue;
    lane.inbox.push({ text: describeRevision(plan, changes, by), inBrief: true, revises: true });
  }
  if (inner.lane === MAIN && !reason)
    state.dialogue.push({ role: "note", text: `You published revision ${plan.revision} of the plan.` });
}

function tellStart(state: SessionState, event: EventOf<"step_started">): void {
  const lane = laneOf(state, event.branch ? event.attempt : MAIN);
  lane.inbox.push({ text: describeCurrentStep(state, lane), inBrief: true });
  const text = `Step ${event.step} has started beside you. Leave its files alone.`;
  for (const other of state.lanes.values())
    if (other !== lane && other.id !== MAIN) other.inbox.push({ text, inBrief: true });
}

function tellCheckFailure(state: SessionState, event: EventOf<"check_ended">): void {
  const { attempt, inbox } = laneOf(state, event.inner.lane);
  const costsATry = !event.passed && !event.inner.blocked && !event.inner.cut && !event.inner.hooks;
  if (costsATry && attempt && attempt.id === event.attempt)
    inbox.push({ text: describeCheckFailure(attempt), inBrief: true });
}

function tellRecord(state: SessionState, { record }: EventOf<"record">, before: Attempt | undefined): void {
  if (!record.step) {
    state.dialogue.push({ role: "note", text: describeRecord(record, { output: true }) });
    return;
  }
  const wroteItHere = before?.step === record.step && before.claim !== undefined;
  laneOf(state, MAIN).inbox.push({ text: describeRecord(record, { output: !wroteItHere }), inBrief: true });
}

function tellUndo(state: SessionState, event: EventOf<"undone" | "redone">): void {
  const what = stepOf(state, event.step)
    ? `step ${event.step}`
    : event.earlier
      ? `the step "${event.earlier.title}" of an earlier plan`
      : "your last work";
  const files = event.files.map(({ path }) => path).join(", ") || "none";
  const verb = event.type === "undone" ? `undid ${what}` : `restored ${what}, which they had undone`;
  const text = `The user ${verb}. Files changed by that: ${files}.`;
  state.dialogue.push({ role: "note", text });
  laneOf(state, MAIN).inbox.push({ text, inBrief: true });
}
