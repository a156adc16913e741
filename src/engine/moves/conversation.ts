import { type Brief, writeBrief } from "../../session/brief/brief.ts";
import type { Mode } from "../../session/events.ts";
import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { contextUsed, laneOf } from "../../session/state.ts";
import { say } from "../../text/messages/index.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { withLookAhead } from "../calls/arguments.ts";
import { toolsFor } from "../calls/toolbox.ts";
import { messageAwaitsHooks } from "../hooks/due.ts";
import type { Model, ModelRequest } from "../ports.ts";
import { laneIn, type RunContext, type Stop, stopBecause } from "../run/context.ts";
import { companionsForBrief } from "./companions.ts";
import { instructionsForBrief, warnIfCut } from "./instructions.ts";
import { systemPrompt } from "./prompts.ts";
import { guidanceFor, rulesForBrief } from "./rules.ts";

const BOUNDARY_TOKENS = 60_000;
const FULL = 0.8;
/** Past this share of the window, even a hand-over note could not be asked for. */
const BRIMFUL = 0.95;
const IDEAL_BRIEF = { share: 0.4, tokens: 40_000 };
const LARGEST_BRIEF = 0.7;

/** What is fixed within a conversation. */
type Frame = Pick<ModelRequest, "system" | "tools"> & { fingerprint: string; tokens: number };

const frames = new WeakMap<RunContext["tools"], Map<string, Frame>>();

export function frameOf(run: RunContext, mode: Mode, recall: boolean): Frame {
  const known = frames.get(run.tools) ?? new Map<string, Frame>();
  const model = run.model(mode).id;
  const key = `${mode} ${recall} ${model}`;
  let frame = known.get(key);
  if (!frame) {
    const system = systemPrompt(mode, run);
    const tools = toolsFor(mode, run)
      .filter(({ name }) => recall || name !== "recall")
      .map(withLookAhead);
    const text = system + JSON.stringify(tools);
    frame = { system, tools, fingerprint: `${model} ${hash(text)}`, tokens: estimateTokens(text) };
    frames.set(run.tools, known.set(key, frame));
  }
  return frame;
}

/** FNV-1a. It only has to notice that the prompt or the tools differ from those of an earlier process. */
function hash(text: string): string {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return (value >>> 0).toString(16);
}

/** Whether the lane's conversation can take the next move. */
export function assess(run: RunContext, model: Model): "go on" | "restart" | "hand over" {
  const lane = laneIn(run);
  const { conversation, attempt } = lane;
  const { mode } = run.log.state.view;
  if (conversation?.mode !== mode) return "restart";
  if (conversation.fingerprint !== frameOf(run, mode, conversation.recall).fingerprint) return "restart";
  if (lane.handover !== undefined) return "restart";
  const tokens = contextUsed(lane);
  if (tokens > model.window * BRIMFUL) return "restart";
  if (conversation.moves === 0) return "go on";
  const atBoundary = mode === "agent" && attempt?.step !== undefined && attempt.moves === 0;
  if (atBoundary && tokens > Math.min(BOUNDARY_TOKENS, model.window / 2)) return "restart";
  if (tokens < model.window * FULL) return "go on";
  // Chat has nothing to hand over: the brief holds all of its dialogue.
  return mode === "chat" ? "restart" : "hand over";
}

/** Starts a new conversation from the brief, fitted to `window` tokens. */
export async function restart(run: RunContext, window: number): Promise<Stop | undefined> {
  const { state: before, store } = run.log;
  const { mode } = before.view;
  const { length } = before.dialogue;
  // Read first, so that a rule which is added meanwhile counts as a change.
  const rulesVersion = await store.rules.version();
  const { version: filesVersion, ...files } = await instructionsForBrief(run, mode, window);
  const version = rulesVersion + filesVersion;
  const [project, companions, rules, guidance] = await Promise.all([
    run.workspace?.describe(),
    companionsForBrief(run, window),
    rulesForBrief(store.rules, mode),
    guidanceFor(run, pathsIn(before.dialogue), new Set()),
  ]);
  const surroundings = { project, companions, ...files, rules: (rules.text + guidance.text).trim() };
  const overhead = frameOf(run, mode, true).tokens;
  const room = {
    ideal: Math.min(window * IDEAL_BRIEF.share, IDEAL_BRIEF.tokens),
    most: (window - overhead) * LARGEST_BRIEF,
  };
  let stop: Stop | undefined;
  let sent = "";
  await run.commit((state): NewEvent[] => {
    if (messageAwaitsHooks(run)) return [];
    if (state.view.mode !== mode || pathsIn(state.dialogue.slice(length)).length > 0) return [];
    const brief = writeBrief(state, laneOf(state, run.lane), surroundings, room);
    sent = brief.text;
    const tokens = overhead + brief.tokens;
    stop = tokens > window * BRIMFUL ? doesNotFit(tokens, window) : undefined;
    return stop
      ? []
      : opening(run, mode, brief, { recall: brief.shortened || rules.more, rules: version, guidance: guidance.keys });
  });
  if (!stop && sent) for (const text of [files.instructions, guidance.text.trim()]) await warnIfCut(run, text, sent);
  return stop;
}

function opening(
  run: RunContext,
  mode: Mode,
  { text, question, images, shortened }: Brief,
  given: { recall: boolean; rules: string; guidance: string[] },
): NewEvent[] {
  const { fingerprint, tokens: overhead } = frameOf(run, mode, given.recall);
  const fixed = { mode, fingerprint, overhead, ...given };
  const brief = question === undefined ? { brief: text } : { brief: question, background: text };
  const started: NewEvent = {
    type: "conversation_started",
    lane: run.lane,
    id: run.newId(),
    ...fixed,
    ...brief,
    images,
  };
  return shortened ? [notice("info", say("brief_shortened")), started] : [started];
}

function pathsIn(entries: { paths?: string[] }[]): string[] {
  return entries.flatMap(({ paths }) => paths ?? []);
}

function doesNotFit(tokens: number, window: number): Stop {
  const reason = say("task_too_large", { tokens: String(tokens), window: String(window) });
  return stopBecause("failed", reason);
}

/** Sends what has gathered in the lane's inbox, the rules for what it attaches, and then `last`, as one message. */
export async function deliver(run: RunContext, last?: string): Promise<void> {
  const paths = pathsIn(laneIn(run).inbox);
  const guidance = await guidanceFor(run, paths);
  let overtaken = false;
  await run.commit((state): NewEvent[] => {
    const { inbox, conversation } = laneOf(state, run.lane);
    overtaken = false;
    if (messageAwaitsHooks(run)) return [];
    overtaken = pathsIn(inbox).length > paths.length;
    if (overtaken) return [];
    const news = [...inbox.map((note) => note.text), guidance.text.trim(), last].filter(Boolean).join("\n\n");
    // Providers refuse a request that ends with the model's own reply, as it can after a change of mode.
    const text = news || (conversation?.messages.at(-1)?.role === "assistant" && "Go on.");
    const images = inbox.flatMap((note) => note.images ?? []);
    return text ? [{ type: "told", lane: run.lane, text, images, guidance: guidance.keys }] : [];
  });
  if (overtaken) await deliver(run, last);
}
