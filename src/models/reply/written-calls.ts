import type { ModelReply, ModelRequest } from "../../engine/ports.ts";
import type { Message } from "../../session/message.ts";
import type { Wire } from "../wire/capabilities.ts";
import type { Raw } from "../wire/read-reply.ts";
import { newCallId } from "../wire/stream-parts.ts";
import { callsWrittenAs } from "./call-syntax.ts";

const NOT_RUN = "Your reply has a tool call written as text, which was not run.";
const IF_QUOTED = 'If you only meant to show it, start each of its lines with "> ".';
const ADVICE: Record<Wire, string> = {
  tools: `${NOT_RUN} Make a real tool call, or reply with the call alone: valid JSON with "name" and "arguments", and no other words or code fence. ${IF_QUOTED}`,
  schema: `${NOT_RUN} Reply with one JSON object, with its "action", and nothing else.`,
};

/** How open models' calls begin. Inside a sentence, a marker counts only with a call right behind it. */
const MARKER =
  /^[ \t]*(<(\w+:)?(tool_calls?|function_calls?|tool_use)>|<function=|<invoke name=|\[TOOL_CALLS\]|<[|｜](python_tag|tool.call|DSML))|[.:!] ?<tool_call>\s*[{<]/m;
const FENCED = /^[ \t]*(`{3,}|~{3,}).*\n([\s\S]*?)(?:^[ \t]*\1[ \t\r]*$|(?![\s\S]))/gm;
const NAMED = /"(?:name|tool)"\s*:\s*"([\w-]+)"(?!\s*,\s*"description")/g;
const ARGUMENTS = /"(arguments|parameters|args|input|action)"\s*:/;

/**
 * Deals with a call that the server left in the reply's text. It runs only if it is the whole reply, and no copy of
 * something that the model was sent. Anything else that looks like an attempt is sent back, since words around a call
 * cannot tell an attempt from a quotation.
 */
export function withWrittenCalls(reply: ModelReply, { tools, messages }: ModelRequest, wire: Wire): ModelReply {
  const { text } = reply;
  const raw = (reply.raw ?? {}) as Raw;
  if (tools.length === 0 || reply.calls.length > 0 || reply.truncated || raw.written !== undefined) return reply;
  const written = callsWrittenAs(text, tools);
  if (written && !wasSent(text, messages)) {
    const calls = written.map(({ name, args }) => ({ id: newCallId(), name, input: JSON.stringify(args) }));
    const parts = raw.parts?.filter(({ type }) => type === "reasoning");
    return { ...reply, text: "", calls, raw: { ...raw, parts, callsWereText: true } satisfies Raw };
  }
  const names = tools.map(({ name }) => name);
  return written || isAttempt(text, names, messages) ? { ...reply, badCall: ADVICE[wire] } : reply;
}

function isAttempt(text: string, names: string[], messages: readonly Message[]): boolean {
  const hasJsonCall = (passage: string): boolean => {
    const start = passage.search(/^[ \t]*(\[\s*)?\{|(?<=[.:!] )\{/m);
    const json = start < 0 ? "" : passage.slice(start);
    return ARGUMENTS.test(json) && [...json.matchAll(NAMED)].some(([, name = ""]) => names.includes(name));
  };
  const outside = text.replace(FENCED, "");
  const unquoted = outside.replace(/^[ \t]*>.*$|`[^`\n]+`/gm, "quoted");
  if (MARKER.test(unquoted) || hasJsonCall(unquoted)) return true;
  const blocks = [...text.matchAll(FENCED)].map(([, , inside = ""]) => inside);
  if (!outside.trim()) return blocks.some((block) => MARKER.test(block) || hasJsonCall(block));
  // Some models put every call in a code block, but not one that has made real calls.
  const makesRealCalls = messages.some(
    (message) => message.role === "assistant" && message.calls.length > 0 && !(message.raw as Raw)?.callsWereText,
  );
  const isCall = (block: string): boolean => !MARKER.test(block) && hasJsonCall(block) && !wasSent(block, messages);
  return !makesRealCalls && blocks.some(isCall);
}

/** Whether the user or a tool has shown the model this text, whatever its spacing and its line numbers. */
function wasSent(text: string, messages: readonly Message[]): boolean {
  const bare = (passage: string): string => passage.replace(/^ *\d+[\t:|→]/gm, "").replace(/\s+/g, "");
  const wanted = bare(text);
  return messages.some((message) => message.role !== "assistant" && bare(message.text).includes(wanted));
}
