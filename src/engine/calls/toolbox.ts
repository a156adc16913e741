import type { Mode } from "../../session/events.ts";
import type { Tool } from "../ports.ts";
import type { RunResources } from "../run/context.ts";
import { askUser } from "../tools/ask-user.ts";
import type { EngineTool } from "../tools/engine-tool.ts";
import { finish } from "../tools/finish.ts";
import { recall, remember } from "../tools/memory.ts";
import { updatePlan } from "../tools/update-plan.ts";

export type AnyTool = Tool | EngineTool;

const OWN: EngineTool[] = [askUser, ...updatePlan, recall, remember, finish];

export const ENGINE_TOOL_NAMES: string[] = [...new Set(OWN.map(({ name }) => name))];

export function isEngineTool(tool: AnyTool): tool is EngineTool {
  return "act" in tool;
}

/** The tools that may run in a mode. The dispatcher consults this on every call, whatever was offered. */
export function toolsFor(mode: Mode, { workspace, tools: others }: RunResources): AnyTool[] {
  if (mode === "chat") return [];
  const tools = [...(workspace?.tools ?? []), ...others];
  const allowed = mode === "agent" ? tools : tools.filter(({ effect }) => effect !== "change");
  return [...allowed, ...OWN.filter(({ modes }) => modes.includes(mode))];
}
