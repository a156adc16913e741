import type { HookEvent } from "../../session/hooks.ts";
import type { RunContext } from "../run/context.ts";
import { matches } from "./format/matching.ts";
import { hookName } from "./format/tool-input.ts";
import type { Hook } from "./port.ts";

export function hooksOn({ hooks }: RunContext, event: HookEvent): Hook[] {
  return hooks?.list.filter((hook) => hook.event === event) ?? [];
}

/** The hooks whose matcher fits a tool, by Claude Code's name for it or by its own. */
export function hooksOnTool(run: RunContext, event: HookEvent, tool: { name: string; alias?: string }): Hook[] {
  const isOwnName = (matcher = ""): boolean => matcher.split(/\s*[|,]\s*/).includes(tool.name);
  return hooksOn(run, event).filter(({ matcher }) => matches(matcher, hookName(tool)) || isOwnName(matcher));
}

/** A hook may be there to keep files from the model, and it sees only calls. */
export function hooksGuardReads(run: RunContext): boolean {
  return hooksOnTool(run, "PreToolUse", { name: "read_file" }).length > 0;
}

/** Whether a message of the user's must still be kept from the model, because its hooks have not seen it. */
export function messageAwaitsHooks(run: RunContext): boolean {
  return run.log.state.unsent.length > 0 && hooksOn(run, "UserPromptSubmit").length > 0;
}
