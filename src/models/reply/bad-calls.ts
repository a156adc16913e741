import type { ModelReply } from "../../engine/ports.ts";
import type { Source } from "../backend.ts";
import type { FailureDetails } from "../failure/details.ts";
import { quote } from "../failure/explain.ts";

/** Gemini's finish reasons for a call that it could not read. */
export const MALFORMED_REASON = /MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS/;

const ADVICE = "Call one of your tools by its exact name, with arguments that fit its schema. Keep the call short.";

export const MALFORMED = `Your tool call was malformed, so nothing was done. ${ADVICE}`;

/** As Groq, Ollama and llama.cpp word it. */
const UNREADABLE = /tool_use_failed|(error parsing|failed to parse) tool call/i;

/**
 * Some servers answer with an error where the model wrote a call that they cannot read. That is one bad reply, which the
 * model is told about: the same request would only bring the same.
 */
export function badCallIn(details: FailureDetails, source: Source): ModelReply | undefined {
  if (!UNREADABLE.test(details.body)) return undefined;
  const said = quote({ ...details, status: undefined }, source);
  const badCall = `Your tool call was refused${said}, so nothing was done. ${ADVICE}`;
  return { kind: "reply", text: "", calls: [], badCall, usage: { input: 0, output: 0, cached: 0 }, truncated: false };
}
