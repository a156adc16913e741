import type { LanguageModelV3CallOptions, LanguageModelV3Message, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import * as z from "zod";
import { type JsonObject, objectIn } from "../../text/json.ts";
import { finishPart, newCallId } from "../wire/stream-parts.ts";

const Call = z.object({ id: z.string().nullish(), function: z.object({ name: z.string(), arguments: z.unknown() }) });
const Line = z.object({
  error: z.unknown().optional(),
  message: z
    .object({ content: z.string().nullish(), thinking: z.string().nullish(), tool_calls: z.array(Call).nullish() })
    .nullish(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

/** The body of a request to `/api/chat`, the one route that obeys `num_ctx`. */
export function chatRequest(model: string, call: LanguageModelV3CallOptions, window: number): JsonObject {
  return {
    model,
    messages: call.prompt.flatMap(messagesOf),
    tools: call.tools
      ?.filter((tool) => tool.type === "function")
      .map(({ name, description, inputSchema: parameters }) => ({
        type: "function",
        function: { name, description, parameters },
      })),
    format: call.responseFormat?.type === "json" ? call.responseFormat.schema : undefined,
    stream: true,
    // Without these, Ollama makes room by dropping the start of the conversation, and says nothing.
    truncate: false,
    shift: false,
    options: {
      num_ctx: window,
      num_predict: call.maxOutputTokens ?? Math.floor(window / 2),
      ...(call.temperature !== undefined && { temperature: call.temperature, repeat_penalty: 1 }),
    },
  };
}

function messagesOf(message: LanguageModelV3Message): JsonObject[] {
  if (message.role === "system") return [{ role: "system", content: message.content }];
  if (message.role === "tool") {
    return message.content
      .filter((part) => part.type === "tool-result")
      .map(({ toolCallId, toolName, output }) => {
        const content = "value" in output ? output.value : "";
        return { role: "tool", tool_call_id: toolCallId, tool_name: toolName, content };
      });
  }
  const sent: { content: string; thinking?: string; images?: unknown[]; tool_calls?: unknown[] } = { content: "" };
  for (const part of message.content) {
    if (part.type === "text") sent.content += part.text;
    else if (part.type === "reasoning") sent.thinking = (sent.thinking ?? "") + part.text;
    else if (part.type === "file") sent.images = [...(sent.images ?? []), part.data];
    else if (part.type === "tool-call") {
      const call = { id: part.toolCallId, function: { name: part.toolName, arguments: part.input } };
      sent.tool_calls = [...(sent.tool_calls ?? []), call];
    }
  }
  return [{ role: message.role, ...sent }];
}

/** The reply is one JSON object a line. */
export async function* chatParts(text: AsyncIterable<string>): AsyncGenerator<LanguageModelV3StreamPart> {
  let unread = "";
  for await (const piece of text) {
    const lines = piece.split("\n");
    lines[0] = unread + lines[0];
    unread = lines.pop() ?? "";
    for (const line of lines) yield* partsIn(line);
  }
  yield* partsIn(unread);
}

function* partsIn(text: string): Generator<LanguageModelV3StreamPart> {
  if (text.trim() === "") return;
  const line = Line.safeParse(objectIn(text)).data ?? { error: "the reply is not in Ollama's form" };
  if (line.error) yield { type: "error", error: line.error };
  const { thinking, content, tool_calls: calls } = line.message ?? {};
  if (thinking) yield { type: "reasoning-delta", id: "thinking", delta: thinking };
  if (content) yield { type: "text-delta", id: "content", delta: content };
  for (const { id, function: called } of calls ?? []) {
    const input = typeof called.arguments === "string" ? called.arguments : JSON.stringify(called.arguments ?? {});
    yield { type: "tool-call", toolCallId: id || newCallId(), toolName: called.name, input };
  }
  if (line.done) {
    const tokens = { input: line.prompt_eval_count, output: line.eval_count };
    yield finishPart(line.done_reason === "length" ? "length" : "stop", tokens);
  }
}
