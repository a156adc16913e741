import { changedFiles } from "../../session/changes.ts";
import type { Effects, NewEvent } from "../../session/log.ts";
import type { PendingCall } from "../../session/state.ts";
import { contextUsed } from "../../session/state.ts";
import { clip, count } from "../../text/text.ts";
import { estimateTokens } from "../../text/tokens.ts";
import type { ToolResult } from "../ports.ts";
import { laneIn, type RunContext } from "../run/context.ts";

/** In tokens. */
const RESULT = { least: 300, most: 50_000 };
/** One result may take this share of the window, so that a restart can always get past it. */
const SHARE_OF_ONE = 0.25;
/** Results fill the window up to here, which leaves room to ask for a hand-over note while the model still has them. */
const SHARE_OF_ALL = 0.9;

const TOO_LONG = "[This result is too long for your context. Ask for a smaller part to see what is left out.]";

/** What is stored with a result. `afterword` is what the engine adds for the model, and is not cut with the result. */
export interface ResultExtras {
  afterword?: string;
  effects?: Effects;
  diff?: string;
  guidance?: string[];
  strike?: boolean;
}

/** How many tokens the result of the lane's next call may take. */
export function roomForResult(run: RunContext): number {
  const { window } = run.model(run.log.state.view.mode);
  const lane = laneIn(run);
  const forLaterCalls = Math.max(0, lane.calls.length - 1) * RESULT.least;
  const free = window * SHARE_OF_ALL - contextUsed(lane) - forLaterCalls;
  return Math.floor(Math.max(RESULT.least, Math.min(RESULT.most, window * SHARE_OF_ONE, free)));
}

export function callEnded(
  run: RunContext,
  { call, scope }: PendingCall,
  { ok, text, seen, images: all = [] }: ToolResult,
  { afterword = "", diff, ...inner }: ResultExtras = {},
): Extract<NewEvent, { type: "call_ended" }> {
  const { window } = run.model(run.log.state.view.mode);
  const room = roomForResult(run);
  const images = all.filter((_, index) => estimateTokens(text, index + 1) <= room - RESULT.least);
  const leftOut =
    images.length < all.length
      ? `\n[Your context has no room for ${count(all.length - images.length, "image")} of this result.]`
      : "";
  const output = fitted(text, room) + leftOut + clip(afterword, window) || "(no output)";
  const files = changedFiles(inner.effects?.changes ?? []);
  const kept = { lane: run.lane, seen, ...(images.length > 0 && { images }), ...inner };
  return { type: "call_ended", call: call.id, ok, output, files, diff, ...scope, inner: kept };
}

function fitted(text: string, room: number): string {
  const tokens = estimateTokens(text);
  return tokens <= room ? text : `${clip(text, Math.floor((text.length * room) / tokens))}\n${TOO_LONG}`;
}
