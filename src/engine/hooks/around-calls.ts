import type { CallAwaitingHooks, HookEvent } from "../../session/hooks.ts";
import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import type { PendingCall } from "../../session/state.ts";
import { exactText } from "../../text/display.ts";
import { english, say, type Words } from "../../text/messages/index.ts";
import { clip } from "../../text/text.ts";
import { callEnded } from "../calls/results.ts";
import { toolsFor } from "../calls/toolbox.ts";
import type { Tool } from "../ports.ts";
import { laneIn, type RunContext, type Stop } from "../run/context.ts";
import { hooksOnTool } from "./due.ts";
import { meetsRule } from "./format/matching.ts";
import { argumentsOf, hookName, toolInput, toolResponse } from "./format/tool-input.ts";
import type { Verdict } from "./format/verdict.ts";
import type { Hook } from "./port.ts";
import { allOf, contextOf, haltOf, runHooks } from "./run-hooks.ts";

type Args = Record<string, unknown>;

/** Runs `PreToolUse`. The call then has its refusal, or is marked as let through and comes to the dispatcher again. */
export async function beforeCall(
  run: RunContext,
  pending: PendingCall,
  tool: Tool,
  args: Args,
): Promise<Stop | undefined> {
  const event = "PreToolUse";
  const { id: call } = pending.call;
  const { hooks, input } = await matching(run, event, tool, args);
  if (hooks.length === 0)
    return void (await run.commit([{ type: "hooks_ended", lane: run.lane, outcome: { event, call } }]));
  // Each hook judges the input as those before it have left it.
  const rewritten = (said: Verdict[]): Args | undefined => said.findLast((verdict) => verdict.input)?.input;
  return runHooks(run, {
    event,
    hooks,
    input: (said) => ({ tool_name: hookName(tool), tool_input: rewritten(said) ?? input, tool_use_id: call }),
    conclude(said) {
      const updated = rewritten(said);
      const args = updated && argumentsOf(tool.name, updated);
      const wrong = args && tool.validate(args);
      const refusal = allOf(said, "block") ?? allOf(said, "halt") ?? (wrong && `Its updatedInput is wrong: ${wrong}`);
      const ask = allOf(said, "ask");
      const told = (text: Words): NewEvent => notice("info", text, pending.scope.step);
      const rewrite =
        args && say("hook_changed_call", { tool: tool.name, args: clip(exactText(JSON.stringify(args)), 1000) });
      const events = refusal
        ? [callEnded(run, pending, { ok: false, text: `Not run, because a hook of the user's refused it: ${refusal}` })]
        : [...(rewrite ? [told(rewrite)] : []), ...(ask ? [told(say("hook_asks", { why: ask }))] : [])];
      return {
        outcome: { event, call, args, ask: ask !== undefined },
        events: [...events, ...notes(run, [!refusal && rewrite && english(rewrite), contextOf(event, said)])],
        stop: haltOf(said),
      };
    },
  });
}

/** Runs `PostToolUse`. An objection goes to the model, and the rest of its reply is not run. */
export async function afterCall(run: RunContext, call: CallAwaitingHooks): Promise<Stop | undefined> {
  const event = "PostToolUse";
  const tool = toolsFor(run.log.state.view.mode, run).find(({ name }) => name === call.tool);
  const found = tool && laneIn(run).attempt?.id === call.attempt && (await matching(run, event, tool, call.args));
  if (!found || found.hooks.length === 0)
    return void (await run.commit([{ type: "hooks_ended", lane: run.lane, outcome: { event, objected: false } }]));
  const { hooks, input } = found;
  return runHooks(run, {
    event,
    hooks,
    paths: call.paths,
    input: () => ({
      tool_name: hookName(tool),
      tool_input: input,
      tool_response: toolResponse(input, call.output),
      tool_use_id: call.id,
    }),
    conclude(said) {
      const block = allOf(said, "block");
      const text = block && say("hook_objects", { tool: call.tool, why: block });
      const step = laneIn(run).attempt?.step;
      const notices: NewEvent[] = text ? [notice("warning", text, step)] : [];
      return {
        outcome: { event, objected: block !== undefined },
        events: [...notices, ...notes(run, [text && english(text), contextOf(event, said)])],
        stop: haltOf(said),
      };
    },
  });
}

async function matching(
  run: RunContext,
  event: HookEvent,
  tool: Pick<Tool, "name" | "alias">,
  args: Args,
): Promise<{ hooks: Hook[]; input: Args }> {
  const tools = await run.workspace?.hookTools();
  if (!tools) return { hooks: [], input: args };
  const input = toolInput(tool.name, args, tools.absolutePath);
  const hooks = hooksOnTool(run, event, tool).filter((hook) => meetsRule(hook, hookName(tool), input, tools.root));
  return { hooks, input };
}

function notes({ lane }: RunContext, texts: (string | false | undefined)[]): NewEvent[] {
  return texts.flatMap((text): NewEvent[] => (text ? [{ type: "note", lane, text }] : []));
}
