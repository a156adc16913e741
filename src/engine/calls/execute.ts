import type { Call, Mode, RequestBody } from "../../session/events.ts";
import type { Effects, NewEvent } from "../../session/log.ts";
import type { PendingCall, SessionState } from "../../session/state.ts";
import { messageOf } from "../../text/errors.ts";
import { say } from "../../text/messages/index.ts";
import { clip } from "../../text/text.ts";
import { isAnswer, stopOf } from "../consent/ask.ts";
import { askConsent, grantedInSandbox, grantedPrefixes } from "../consent/grants.ts";
import { limitsInForce } from "../consent/limits-in-force.ts";
import { hooksOnTool } from "../hooks/due.ts";
import { warnIfCut } from "../moves/instructions.ts";
import { guidanceFor } from "../moves/rules.ts";
import type { Action, Mark, Tool, ToolContext, ToolResult } from "../ports.ts";
import { laneIn, type RunContext, type Stop, tellOnce } from "../run/context.ts";
import { effectsSince } from "./effects.ts";
import { callEnded, roomForResult } from "./results.ts";

export const INTERRUPTED =
  "Interrupted: this call began, but was stopped before it gave a result. It may have had all, some or none of its effect. Find out before you repeat it.";
const LONGEST_DIFF = 40_000;
/** How many changed files are still diffed, or named to the model. */
const MOST_FILES = 20;
/** How long an aborted action has to wind up before the run goes on without it. */
const GRACE_MS = 500;

/** Runs any tool but the engine's own: consent, then the stored intent, then the action, then its result with what it changed. */
export async function execute(
  run: RunContext,
  pending: PendingCall,
  tool: Tool,
  args: Record<string, unknown>,
): Promise<Stop | undefined> {
  const end = async (result: ToolResult): Promise<undefined> =>
    void (await run.commit([callEnded(run, pending, result)]));
  const context = await contextFor(run, pending);
  const action = await tool.prepare(args, context).catch(asFailure);
  if (!("run" in action)) return end(action);
  if (tool.effect === "command") await warnIfNoSandbox(run);
  const consent = action.consent ?? consentBeyondTool(run.log.state, pending, args);
  if (consent) {
    const reply = await askConsent(run, consentKey(pending.call, consent), consent);
    if (!isAnswer(reply)) return stopOf(reply);
    if (!reply.approved)
      return end({ ok: false, text: "The user did not allow this. Find another way, or say what you need." });
  }
  if (hooksOnTool(run, "PostToolUse", tool).length > 0)
    await run.commit([{ type: "hooks_due", lane: run.lane, call: pending.call.id, args }]);
  return carryOut(run, pending, action, context.mode);
}

async function carryOut(run: RunContext, pending: PendingCall, action: Action, mode: Mode): Promise<undefined> {
  const { call, scope } = pending;
  // What the user has typed is saved before the mark, so that it is no part of the step and outlasts an undo.
  if (run.workspace && Array.isArray(action.writes))
    await withGrace(run.workspace.saveBuffers(action.writes), run.signal);
  const mark = action.writes && (await markOf(run, action.writes));
  if (run.signal.aborted) return undefined;
  await run.commit((state): NewEvent[] => {
    const stillWanted = !state.halt && state.view.mode === mode && laneIn(run).attempt?.id === scope.attempt;
    return stillWanted
      ? [{ type: "call_started", call: call.id, ...scope, inner: { lane: run.lane, mark, outside: action.outside } }]
      : [];
  });
  if (!pending.started) return undefined;
  // A process that froze while it stored the intent may have lost the session since.
  await run.fence.confirm();
  const result = await perform(action, run.signal);
  if (result.warning) await tellOnce(run, "warning", result.warning);
  if (result.lingers) run.background.since ??= mark;
  await storeResult(run, pending, result, mark);
  return undefined;
}

/**
 * Consent that the tool itself does not ask for. Where another process has asked about this call, the person's answer
 * decides, though the tool that this process has needs no approval.
 */
function consentBeyondTool(
  { requests, needApproval }: SessionState,
  { call, hooked }: PendingCall,
  args: Record<string, unknown>,
): RequestBody | undefined {
  const about = (args: unknown): RequestBody => ({ kind: "tool", tool: call.tool, args });
  if (hooked?.ask) return about(args);
  for (const [key, { body }] of requests)
    if (body.kind === "tool" && key.startsWith(`${call.id} `)) return about(body.args);
  return needApproval.has(call.tool) ? about(args) : undefined;
}

/** Consent to leave the sandbox is for the command, whichever of its prefixes a later run's flags cover. */
function consentKey({ id }: Call, body: RequestBody): string {
  return `${id} ${JSON.stringify(body.kind === "outside" && !body.sockets ? body.command : body)}`;
}

/** A call whose intent is stored but whose result is not. It is never repeated unasked. */
export async function reportInterrupted(run: RunContext, pending: PendingCall): Promise<undefined> {
  await tellOnce(run, "warning", say("call_interrupted", { tool: pending.call.tool }));
  await storeResult(run, pending, { ok: false, text: INTERRUPTED }, pending.started?.mark);
  return undefined;
}

export async function warnIfNoSandbox(run: RunContext): Promise<boolean> {
  const why = await run.workspace?.commands.whyNoSandbox();
  if (why) await tellOnce(run, "warning", why);
  return why !== undefined;
}

async function contextFor(run: RunContext, { call, scope }: PendingCall): Promise<ToolContext> {
  const { state, id, store } = run.log;
  const { mode } = state.view;
  const granted = {
    prefixes: await grantedPrefixes(run),
    hosts: [...state.approved.hosts],
    ...grantedInSandbox(run),
  };
  const { signal, workspace } = run;
  return {
    callId: call.id,
    session: id,
    key: store.key || undefined,
    step: scope.step,
    mode,
    signal,
    folder: workspace?.dir,
    limits: limitsInForce(state, run.workspace),
    granted,
    seen: laneIn(run).seen,
    room: roomForResult(run),
  };
}

async function perform(action: Action, signal: AbortSignal): Promise<ToolResult> {
  const result = await withGrace(action.run().catch(asFailure), signal);
  if (result && (result.ok || !signal.aborted)) return result;
  return { ok: false, text: [INTERRUPTED, result?.text].filter(Boolean).join("\n") };
}

/** The work's result, or nothing where it outlasts an abort. */
export function withGrace<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUp = (): void => {
      timer = setTimeout(() => resolve(undefined), GRACE_MS);
    };
    if (signal.aborted) giveUp();
    else signal.addEventListener("abort", giveUp, { once: true });
    void work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
    });
  });
}

/** A large project's first snapshot takes seconds, which an interrupt must not wait for. */
export async function markOf({ workspace, signal }: RunContext, what: string[] | "tree"): Promise<Mark | undefined> {
  return workspace && withGrace(workspace.mark(what), signal);
}

function asFailure(error: unknown): ToolResult {
  return { ok: false, text: `The tool failed: ${messageOf(error)}` };
}

async function storeResult(
  run: RunContext,
  pending: PendingCall,
  result: ToolResult,
  mark: string | undefined,
): Promise<void> {
  const effects = await effectsSince(run, mark);
  const guidance = await guidanceFor(run, Object.keys(result.seen ?? {}));
  const diff = effects && effects.changes.length <= MOST_FILES ? await run.workspace?.diff(effects.changes) : undefined;
  const afterword = beyondLimits(effects) + guidance.text;
  const extras = { afterword, effects, diff: diff && clip(diff, LONGEST_DIFF), guidance: guidance.keys };
  const ended = callEnded(run, pending, result, extras);
  await run.commit([ended]);
  await warnIfCut(run, guidance.text, ended.output);
}

function beyondLimits(effects: Effects | undefined): string {
  if (!effects?.beyond.length) return "";
  const files = effects.beyond.slice(0, MOST_FILES).join(", ");
  return `\n\nThis changed files beyond the limits: ${files}. Unless you put them back, the user decides whether they stay.`;
}
