import type * as z from "zod";
import { zodTool } from "../engine/calls/define-tool.ts";
import type { Tool as EngineTool, ToolContext, ToolResult } from "../engine/ports.ts";
import type { NamedCheck } from "../engine/run/context.ts";
import { messageOf, WaymarkError } from "../text/errors.ts";
import type { CheckFunction, Tool } from "./api.ts";

/**
 * A tool of your own, for `createAgent`.
 *
 * @example
 * const lookUp = defineTool({
 *   name: "get_customer",
 *   description: "Returns a customer's invoices.",
 *   args: z.object({ email: z.string() }),
 *   readOnly: true,
 *   run: ({ email }) => invoicesOf(email),
 * });
 */
export function defineTool<Args extends z.ZodObject, Result>(tool: Tool<Args, Result>): Tool<Args, Result> {
  const problem = problemWith(tool);
  if (problem) throw new WaymarkError("invalid", `The tool ${JSON.stringify(tool.name)} ${problem}.`);
  return tool;
}

function problemWith({ name, args, run }: Tool): string | undefined {
  if (typeof name !== "string" || !/^[\w-]{1,64}$/.test(name)) return "needs a name of 1 to 64 letters, digits, _ or -";
  if (!args?.shape || !("_zod" in args)) return "needs `args`, made with z.object of zod 4";
  if ("progress" in args.shape || "next_moves" in args.shape)
    return "cannot have an argument named progress or next_moves";
  return typeof run === "function" ? undefined : "needs a `run` function";
}

export function adaptTool(tool: Tool): EngineTool {
  const { name, description, args, readOnly, needsApproval } = defineTool(tool);
  return zodTool({
    name,
    description,
    args,
    effect: readOnly ? "lookup" : "change",
    prepare: async (input, context) => ({
      consent: needsApproval ? { kind: "tool", tool: name, args: input } : undefined,
      writes: readOnly ? undefined : "tree",
      run: () => call(tool, input, context),
    }),
  });
}

async function call(tool: Tool, args: Record<string, unknown>, context: ToolContext): Promise<ToolResult> {
  const { callId, session, key, step, signal, folder } = context;
  const returned = await tool.run(args, { callId, session, key, step, signal, folder });
  const checked = tool.result?.safeParse(returned) ?? { success: true, data: returned };
  if (!checked.success)
    return { ok: false, text: `The call ran, but its result is malformed: ${checked.error.message}` };
  return {
    ok: true,
    text: typeof checked.data === "string" ? checked.data : (JSON.stringify(checked.data, wholeNumbers) ?? "Done."),
  };
}

function wholeNumbers(_key: string, value: unknown): unknown {
  return typeof value === "bigint" ? String(value) : value;
}

/** Only `true`, or `passed: true`, passes: a function that forgets to return verifies nothing. */
export function adaptCheck(check: CheckFunction): NamedCheck {
  return async (claim) => {
    try {
      const verdict = await check(claim);
      if (typeof verdict === "object" && verdict !== null)
        return { passed: verdict.passed === true, output: verdict.output ?? "" };
      return { passed: verdict === true, output: verdict === true ? "" : `The check returned ${String(verdict)}.` };
    } catch (error) {
      return { passed: false, output: messageOf(error) };
    }
  };
}
