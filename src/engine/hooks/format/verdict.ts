import * as z from "zod";
import type { HookEvent } from "../../../session/hooks.ts";
import { objectIn } from "../../../text/json.ts";
import { clip, plainText } from "../../../text/text.ts";
import { problemsWith } from "../../calls/define-tool.ts";
import type { HookRun } from "../port.ts";

const LONGEST_TEXT = 10_000;
const BLOCKING_CODE = 2;

const text = z.string().nullish();
const outputSchema = z.object({
  continue: z.boolean().nullish(),
  stopReason: text,
  systemMessage: text,
  decision: z.enum(["block", "approve", "allow"]).nullish(),
  reason: text,
  hookSpecificOutput: z
    .object({
      permissionDecision: z.enum(["allow", "deny", "ask", "defer"]).nullish(),
      permissionDecisionReason: text,
      updatedInput: z.record(z.string(), z.unknown()).nullish(),
      additionalContext: text,
    })
    .nullish(),
});

/** What one hook said. There is no field for "allow": it never takes the place of a person's consent. */
export interface Verdict {
  /** Each of these three is a reason. */
  block?: string;
  ask?: string;
  halt?: string;
  input?: Record<string, unknown>;
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  /** Why it gave no verdict. */
  failure?: string;
}

/** Reads a hook's exit code and output by Claude Code's rules. */
export function verdictOf(event: HookEvent, { code, stdout, stderr, ending }: HookRun): Verdict {
  const failed = { failure: [ending, clip(stderr, 1000)].filter(Boolean).join("\n") };
  if (code === undefined) return failed;
  const printed = stdout.trim();
  const json = objectIn(printed);
  const output = outputSchema.safeParse(json).data;
  const said = output && verdictIn(event, output);
  if (code === BLOCKING_CODE) return { ...said, block: said?.block ?? reason(stderr) };
  if (code !== 0) return { ...said, ...(!said?.block && !said?.ask && !said?.halt && failed) };
  if (said) return said;
  if (json) return { failure: `Its JSON is not in the format: ${problemsWith(outputSchema, json)}.` };
  if (event === "SessionStart" || event === "UserPromptSubmit") return { context: tidy(printed) };
  // A decision among other output would otherwise be lost in silence.
  const mayDecide = /"(permissionDecision|decision|continue)"\s*:/.test(printed);
  return mayDecide ? { failure: "It printed a decision, but its output is not one JSON object." } : {};
}

function verdictIn(event: HookEvent, output: z.output<typeof outputSchema>): Verdict {
  const own = output.hookSpecificOutput ?? {};
  const decision = own.permissionDecision;
  const context = tidy(own.additionalContext);
  const blocks = output.decision === "block" || decision === "deny";
  const feedback = event === "Stop" ? context : undefined;
  return {
    block: blocks ? reason(own.permissionDecisionReason ?? output.reason) : feedback,
    ask: decision === "ask" || decision === "defer" ? reason(own.permissionDecisionReason) : undefined,
    halt: output.continue === false ? reason(output.stopReason) : undefined,
    input: own.updatedInput ?? undefined,
    context,
    message: tidy(output.systemMessage),
  };
}

function reason(given: string | null | undefined): string {
  return tidy(given) ?? "It gave no reason.";
}

function tidy(given: string | null | undefined): string | undefined {
  return clip(plainText(given ?? "").trim(), LONGEST_TEXT) || undefined;
}
