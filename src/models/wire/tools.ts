import type { LanguageModelV3Message, LanguageModelV3Prompt, LanguageModelV3ToolCallPart } from "@ai-sdk/provider";
import type { Message, ModelCall } from "../../session/message.ts";
import { objectIn } from "../../text/json.ts";
import { clip } from "../../text/text.ts";
import { memoized } from "../memoized.ts";
import type { Capabilities } from "./capabilities.ts";
import type { Codec } from "./codec.ts";
import { type AssistantMessage, assistantText, sendable, type ToolMessage, userMessage } from "./messages.ts";
import { portableSchema } from "./portable-schema.ts";
import type { Raw, RawPart } from "./read-reply.ts";

type AssistantPart = Extract<LanguageModelV3Message, { role: "assistant" }>["content"][number];

const BRIDGE = assistantText("Noted.");

/** The `tools` wire: the provider's own tool calls, never strict and never forced. */
export function toolsCodec(capabilities: Capabilities, callsAsText: boolean): Codec {
  const convert = memoized((message: Message): LanguageModelV3Message => {
    switch (message.role) {
      case "user":
        return userMessage(message);
      case "assistant":
        return assistantMessage(message, capabilities, callsAsText);
      case "tool":
        return toolMessage(message);
    }
  });

  return ({ system, tools, messages }) => {
    const prompt: LanguageModelV3Prompt = system ? [{ role: "system", content: system }] : [];
    for (const message of messages) append(prompt, convert(message), capabilities);
    const offered = tools.map(({ name, description, schema }) => ({
      type: "function" as const,
      name,
      description,
      inputSchema: portableSchema(schema),
    }));
    return {
      call: { prompt, ...(offered.length > 0 && { tools: offered, toolChoice: { type: "auto" } }) },
      shown: (piece) => piece,
      decode: (reply) => reply,
    };
  };
}

/** Gemini needs all the results of one reply in one message. */
function append(prompt: LanguageModelV3Prompt, message: LanguageModelV3Message, { userAfterTool }: Capabilities): void {
  const last = prompt.at(-1);
  if (last?.role === "tool" && message.role === "tool") {
    prompt[prompt.length - 1] = { role: "tool", content: [...last.content, ...message.content] };
    return;
  }
  if (last?.role === "tool" && message.role === "user" && !userAfterTool) prompt.push(BRIDGE);
  prompt.push(message);
}

function assistantMessage(
  message: AssistantMessage,
  capabilities: Capabilities,
  callsAsText: boolean,
): LanguageModelV3Message {
  const raw = (message.raw ?? {}) as Raw;
  const parts: RawPart[] = raw.parts ?? [{ type: "text", text: message.text }];
  const calls = message.calls.map((call) => callPart(call, callsAsText));
  const content = parts.flatMap((part): AssistantPart[] => {
    const options = part.options && { providerOptions: part.options };
    if (part.type === "call") return calls.splice(0, 1).map((call) => ({ ...call, ...options }));
    if (part.type === "reasoning")
      return capabilities.reasoning === "none" ? [] : [{ type: "reasoning", text: part.text, ...options }];
    const text = sendable(part.text, "");
    return text ? [{ type: "text", text, ...options }] : [];
  });
  content.push(...calls);
  // Providers also refuse a message that holds only reasoning.
  if (content.every((part) => part.type === "reasoning")) return assistantText("");
  return { role: "assistant", content, ...(raw.options && { providerOptions: raw.options }) };
}

/** Providers refuse a history whose arguments are not a JSON object, so broken ones go back wrapped in one. */
function callPart({ id, name, input }: ModelCall, asText: boolean): LanguageModelV3ToolCallPart {
  const parsed = objectIn(input);
  const replayed = parsed && asText ? input : (parsed ?? { invalid_json: sendable(clip(input, 2000), "") });
  return { type: "tool-call", toolCallId: id, toolName: validName(name), input: replayed };
}

function toolMessage({ id, name, ok, text }: ToolMessage): LanguageModelV3Message {
  const output = { type: ok ? ("text" as const) : ("error-text" as const), value: sendable(text, "(no output)") };
  return { role: "tool", content: [{ type: "tool-result", toolCallId: id, toolName: validName(name), output }] };
}

/** A model may call a tool by an invalid name, which its provider would then refuse in the history. */
function validName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64) || "_";
}
