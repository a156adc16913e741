import type { HookEvent, HookOutcome, RunningHooks } from "../../session/hooks.ts";
import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { scopeOf } from "../../session/state.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { effectsSince } from "../calls/effects.ts";
import { markOf } from "../calls/execute.ts";
import { stopOf } from "../consent/ask.ts";
import { grantedInSandbox } from "../consent/grants.ts";
import { laneIn, type RunContext, type Stop, stopBecause, tellOnce } from "../run/context.ts";
import { effectsOfMarks, named, reportEffects } from "./effects.ts";
import { type Verdict, verdictOf } from "./format/verdict.ts";
import { nameOf, placeOf } from "./placement.ts";
import type { Hook, HookRunOptions, HookTools } from "./port.ts";

/** In seconds, as in Claude Code. */
const TIMEOUT = { usual: 600, forMessage: 30 };

export interface Occasion {
  event: HookEvent;
  hooks: Hook[];
  /** The event's own part of the JSON on standard input. A function is given the verdicts so far. */
  input(said: Verdict[]): Record<string, unknown>;
  /** Files to watch even if they are ignored. */
  paths?: string[];
  /** Nothing that they change is to be kept, even in Agent mode. */
  discard?: boolean;
  /** What follows from the verdicts. It is stored in one append with what the hooks changed. */
  conclude(said: Verdict[]): { outcome: HookOutcome; events?: NewEvent[]; stop?: Stop };
}

type Placed = { hook: Hook; where: HookRunOptions["where"] };

/** Runs one event's hooks in order: the stored intent, then the commands, then their outcome with what they changed. */
export async function runHooks(run: RunContext, occasion: Occasion): Promise<Stop | undefined> {
  const { workspace, log } = run;
  if (!workspace) return undefined;
  const { attempt } = laneIn(run);
  const keep = log.state.view.mode === "agent" && attempt !== undefined && !occasion.discard;
  const placed: Placed[] = [];
  // A twin that cannot block, or that runs elsewhere, must not take a hook's place.
  const distinct = new Map(occasion.hooks.map((hook) => [`${!hook.async} ${!hook.outside} ${hook.command}`, hook]));
  for (const hook of distinct.values()) {
    const place = await placeOf(run, workspace, hook, keep);
    if ("reply" in place) return stopOf(place.reply);
    if (place.where !== "nowhere") placed.push({ hook, where: place.where });
  }
  const { event, paths = [] } = occasion;
  const marked = keep ? [await markOf(run, "tree"), paths.length > 0 ? await markOf(run, paths) : undefined] : [];
  if (run.signal.aborted) return undefined;
  const scope = keep ? scopeOf(laneIn(run)) : {};
  const running = { event, marks: marked.filter((mark) => mark !== undefined), scope };
  await run.commit([{ type: "hooks_started", lane: run.lane, event, marks: running.marks, ...scope }]);

  const tools = await workspace.hookTools();
  const said: Verdict[] = [];
  for (const one of placed) if (!run.signal.aborted) said.push(await runOne(run, tools, one, occasion.input(said)));
  const outside = placed.filter(({ where }) => where === "outside").map(({ hook }) => hook.command);
  const ended = await endOf(run, running, outside);
  // An interrupted hook has given no verdict, so it is still due.
  const concluded = run.signal.aborted ? undefined : occasion.conclude(said);
  await run.commit([...ended(concluded?.outcome), ...(concluded?.events ?? [])]);
  return concluded?.stop;
}

/** Hooks that began before a crash. What they changed is recorded, and those that are still due run again. */
export async function reportInterruptedHooks(run: RunContext, running: RunningHooks): Promise<undefined> {
  const text = say("hook_interrupted", { event: running.event });
  await run.commit([...(await endOf(run, running, []))(), notice("warning", text)]);
  return undefined;
}

async function endOf(
  run: RunContext,
  running: RunningHooks,
  outside: string[],
): Promise<(outcome?: HookOutcome) => NewEvent[]> {
  const effects = await effectsOfMarks(running.marks, (mark) => effectsSince(run, mark));
  const report = effects && run.workspace && (await reportEffects(run, run.workspace, running, effects));
  return (outcome) => [
    { type: "hooks_ended", lane: run.lane, effects, seen: report?.seen, outside, outcome, ...running.scope },
    ...(report?.events ?? []),
  ];
}

async function runOne(run: RunContext, tools: HookTools, { hook, where }: Placed, own: object): Promise<Verdict> {
  const { state, id } = run.log;
  const input = {
    session_id: id,
    // Scripts expect the field, and many open the file. The session's log is not in a form that they could read.
    transcript_path: "/dev/null",
    cwd: tools.root,
    permission_mode: state.view.mode === "agent" ? "default" : "plan",
    hook_event_name: hook.event,
    ...own,
  };
  const seconds = hook.timeout ?? (hook.event === "UserPromptSubmit" ? TIMEOUT.forMessage : TIMEOUT.usual);
  const ran = await tools.run(hook.command, {
    stdin: `${JSON.stringify(input)}\n`,
    session: id,
    where,
    timeoutMs: seconds * 1000,
    ...grantedInSandbox(run),
    signal: run.signal,
  });
  if (run.signal.aborted) return {};
  const verdict = verdictOf(hook.event, ran);
  const cannotBlock = hook.async || hook.event === "SessionStart";
  const failure = verdict.failure ?? (cannotBlock ? verdict.block : undefined);
  const { step } = scopeOf(laneIn(run));
  const warn = (text: Words): Promise<void> => run.commit([notice("warning", text, step)]);
  if (failure) {
    const hint = ran.blocked ? say("hook_blocked", { what: ran.blocked }) : "";
    await warn(say("hook_failed", { hook: nameOf(hook), why: failure, hint }));
  }
  if (verdict.message) await warn(say("hook_says", { event: hook.event, text: verdict.message }));
  if (ran.discarded.length > 0)
    await tellOnce(run, "info", say("hook_writes_dropped", { hook: nameOf(hook), files: named(ran.discarded) }));
  return cannotBlock ? { context: verdict.context } : verdict;
}

/** The texts that the hooks gave for one field, as one; `undefined` where none did. */
export function allOf(said: Verdict[], field: "block" | "ask" | "halt" | "context"): string | undefined {
  return said.flatMap((verdict) => verdict[field] ?? []).join("\n") || undefined;
}

/** The stop for a hook's `"continue": false`. */
export function haltOf(said: Verdict[]): Stop | undefined {
  const why = allOf(said, "halt");
  return why ? stopBecause("paused", say("hook_stopped_run", { why })) : undefined;
}

/** What hooks add for the model, marked as theirs. */
export function contextOf(event: HookEvent, said: Verdict[]): string {
  const context = allOf(said, "context");
  return context ? `From a ${event} hook:\n${context}` : "";
}
