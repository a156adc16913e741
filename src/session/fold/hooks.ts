import type { HookOutcome } from "../hooks.ts";
import type { EventOf } from "../log.ts";
import { type Lane, laneOf, type SessionState, type UnsentMessage, workKey } from "../state.ts";
import { openTurn } from "./dialogue.ts";
import { addEffects } from "./work.ts";

export function foldHooks(state: SessionState, event: EventOf<"hooks_due" | "hooks_started" | "hooks_ended">): void {
  const lane = laneOf(state, event.lane);
  if (event.type === "hooks_due") {
    const pending = lane.calls.find(({ call }) => call.id === event.call);
    if (pending) pending.ranWith = event.args;
    return;
  }
  if (event.type === "hooks_started") {
    lane.hooking = { event: event.event, marks: event.marks, scope: { step: event.step, attempt: event.attempt } };
    return;
  }
  lane.hooking = undefined;
  if (event.effects) {
    addEffects(state, lane, event, event.effects);
    // A check that has passed did so on the files as they were before.
    lane.attempt?.passed.clear();
  }
  for (const [path, seen] of Object.entries(event.seen ?? {})) lane.seen.set(path, seen);
  const work = state.work.get(workKey(event));
  if (work) work.outside = work.outside.concat((event.outside ?? []).filter((ran) => !work.outside.includes(ran)));
  if (event.outcome) foldOutcome(state, lane, event.outcome, event.attempt);
}

function foldOutcome(state: SessionState, lane: Lane, outcome: HookOutcome, attempt: string | undefined): void {
  switch (outcome.event) {
    case "SessionStart":
      state.hooksStartedBy = outcome.by;
      // A session that is opened again is not told the same thing twice.
      if (!state.dialogue.some(({ text }) => text === outcome.context)) addContext(state, outcome.context);
      break;
    case "UserPromptSubmit": {
      const message = state.unsent.find(({ seq }) => seq === outcome.message);
      state.unsent = state.unsent.filter((other) => other !== message);
      if (message && outcome.refused) erase(state, message);
      else addContext(state, outcome.context);
      break;
    }
    case "PreToolUse": {
      const pending = lane.calls.find(({ call }) => call.id === outcome.call);
      if (pending) pending.hooked = { ask: outcome.ask, args: outcome.args };
      break;
    }
    case "PostToolUse": {
      const answered = lane.answered.at(-1);
      if (answered && outcome.objected) answered.objected = true;
      lane.afterCall = undefined;
      break;
    }
    case "Stop":
      if (attempt === undefined && outcome.blocked) openTurn(state);
      if (lane.attempt && lane.attempt.id === attempt) lane.attempt.stopHooks = outcome.blocked ? "blocked" : "passed";
      break;
  }
}

function addContext(state: SessionState, text: string): void {
  if (!text) return;
  state.dialogue.push({ role: "note", text });
  for (const lane of state.lanes.values()) lane.inbox.push({ text, inBrief: true });
}

/** Remembers where a message has just been put for the model, so that a hook's refusal can take it out again. */
export function keepUnsent(state: SessionState, event: EventOf<"message">, before: UnsentMessage["before"]): void {
  const entries = [state.dialogue, ...[...state.lanes.values()].map(({ inbox }) => inbox)].map((list) => list.at(-1));
  state.unsent.push({ seq: event.seq, text: event.text, paths: Object.keys(event.inner.seen), entries, before });
}

function erase(state: SessionState, { text, paths, entries, before }: UnsentMessage): void {
  state.dialogue = state.dialogue.filter((entry) => !entries.includes(entry));
  for (const lane of state.lanes.values()) {
    lane.inbox = lane.inbox.filter((note) => !entries.includes(note));
    for (const path of paths) lane.seen.delete(path);
  }
  const [next] = state.unsent;
  if (state.task === text) state.task = next?.text;
  if (next) next.before = before;
  else Object.assign(state, { turnOpen: state.turnOpen && before.turnOpen, unread: before.unread });
}
