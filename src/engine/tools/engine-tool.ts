import type * as z from "zod";
import type { Mode } from "../../session/events.ts";
import type { NewEvent } from "../../session/log.ts";
import type { PendingCall, SessionState } from "../../session/state.ts";
import { describeArguments } from "../calls/define-tool.ts";
import type { Tool } from "../ports.ts";
import type { RunContext, Stop } from "../run/context.ts";

/** A call's result, and the events that are stored with it in one append. */
export interface EngineResult {
  ok: boolean;
  text: string;
  events?: NewEvent[];
}

export interface EngineCall {
  run: RunContext;
  pending: PendingCall;
  /** Ends the call. A function is given the latest state, and may leave the call pending by returning nothing. */
  end(verdict: EngineResult | ((state: SessionState) => EngineResult | undefined)): Promise<undefined>;
}

/** A tool that changes the session's own state. It has no side effect beyond the store, so it needs no stored intent. */
export interface EngineTool extends Omit<Tool, "prepare"> {
  modes: Mode[];
  /** Whatever follows it in the same reply is not run. */
  final: boolean;
  act(args: Record<string, unknown>, call: EngineCall): Promise<Stop | undefined>;
}

export function engineTool<Args extends z.ZodObject>(
  definition: Omit<EngineTool, "schema" | "validate" | "act"> & {
    args: Args;
    act(args: z.output<Args>, call: EngineCall): Promise<Stop | undefined>;
  },
): EngineTool {
  const { args, act, ...rest } = definition;
  return { ...rest, ...describeArguments(args), act: (input, call) => act(args.parse(input), call) };
}
