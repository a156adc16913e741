import type { NewEvent } from "../../session/log.ts";
import type { Lane, PendingCall, SessionState } from "../../session/state.ts";
import { beforeCall } from "../hooks/around-calls.ts";
import { hooksOnTool } from "../hooks/due.ts";
import { NUDGES } from "../moves/prompts.ts";
import { laneIn, type RunContext, type Stop } from "../run/context.ts";
import type { EngineCall } from "../tools/engine-tool.ts";
import { readCall } from "./arguments.ts";
import { execute, reportInterrupted } from "./execute.ts";
import { type Mended, mendCall } from "./mend.ts";
import { callEnded } from "./results.ts";
import { type AnyTool, isEngineTool, toolsFor } from "./toolbox.ts";

/** A call that will not run. A `strike` is a call that the model got wrong in form. */
interface Refusal {
  text: string;
  strike?: boolean;
}

/** Gives a pending call its result, or stops for a person. Every call passes here, so the mode is enforced here. */
export async function dispatch(run: RunContext, pending: PendingCall): Promise<Stop | undefined> {
  if (pending.started) return reportInterrupted(run, pending);
  const admitted = admit(run, pending);
  if ("text" in admitted) {
    await run.commit([callEnded(run, pending, { ok: false, text: admitted.text }, { strike: admitted.strike })]);
    return undefined;
  }
  const { tool, args, remarks } = admitted;
  const unsaid = remarks.filter((text) => !laneIn(run).inbox.some((note) => note.text === text));
  if (unsaid.length > 0)
    await run.commit(unsaid.map((text) => ({ type: "note", lane: run.lane, text, inBrief: true })));
  if (isEngineTool(tool)) return tool.act(args, engineCall(run, pending));
  if (!pending.hooked && hooksOnTool(run, "PreToolUse", tool).length > 0) return beforeCall(run, pending, tool, args);
  return execute(run, pending, tool, pending.hooked?.args ?? args);
}

function admit(run: RunContext, pending: PendingCall): Refusal | ({ tool: AnyTool } & Mended) {
  const { state } = run.log;
  const tools = toolsFor(state.view.mode, run);
  const tool = tools.find(({ name }) => name === pending.call.tool);
  const notRun = whyOutdated(state, laneIn(run), pending) ?? whyOutOfTurn(laneIn(run), tools, tool);
  if (notRun) return { text: `Not run: ${notRun}.` };
  if (pending.truncated) return { text: NUDGES.truncated, strike: true };
  if (!tool) return unavailable(run, pending.call.tool, tools);

  const { args } = readCall(pending.sent.input);
  if (!args)
    return {
      text: "The arguments are not a complete JSON object, so nothing was done. Send the call again.",
      strike: true,
    };
  const mended = mendCall(run, tool, args);
  const problem = tool.validate(mended.args);
  return problem ? { text: `Wrong arguments, so nothing was done. ${problem}`, strike: true } : { tool, ...mended };
}

/** The user may have changed the mode or the plan since the model chose the call. */
function whyOutdated(state: SessionState, lane: Lane, { scope }: PendingCall): string | undefined {
  if (lane.conversation?.mode !== state.view.mode) return "the user changed the mode or the plan";
  return lane.attempt?.id === scope.attempt ? undefined : "the step is no longer under way";
}

function whyOutOfTurn({ answered }: Lane, tools: AnyTool[], tool: AnyTool | undefined): string | undefined {
  for (const { tool: name, ok, objected } of answered) {
    const earlier = tools.find((other) => other.name === name);
    if (!ok || !earlier) return `it followed ${name}, which failed or was not run`;
    if (objected) return `it followed ${name}, to whose result a hook objected`;
    if (isEngineTool(earlier) && earlier.final) return `it followed ${name}. Send it again if it is still right`;
    const blind = tool?.effect === "change" && earlier.effect !== "change";
    if (blind) return `you chose it before you saw the result of ${name}. Send it again if it is still right`;
  }
  return undefined;
}

function unavailable(run: RunContext, name: string, tools: AnyTool[]): Refusal {
  const { mode } = run.log.state.view;
  if (mode === "chat") return { text: "Refused: Chat mode has no tools. Answer in text.", strike: true };
  if (toolsFor("agent", run).some((tool) => tool.name === name)) {
    return {
      text: `Refused: ${name} is not available in Plan mode, and nothing was changed. Go on planning, and publish with update_plan.`,
    };
  }
  return { text: `There is no tool ${name}. Use one of: ${tools.map((tool) => tool.name).join(", ")}.`, strike: true };
}

function engineCall(run: RunContext, pending: PendingCall): EngineCall {
  const end: EngineCall["end"] = async (verdict) => {
    await run.commit((state): NewEvent[] => {
      if (whyOutdated(state, laneIn(run), pending)) return [];
      const result = typeof verdict === "function" ? verdict(state) : verdict;
      return result ? [callEnded(run, pending, result), ...(result.events ?? [])] : [];
    });
    return undefined;
  };
  return { run, pending, end };
}
