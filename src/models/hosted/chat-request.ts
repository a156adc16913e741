import type { LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";
import type { JsonObject } from "../../text/json.ts";
import type { Capabilities } from "../wire/capabilities.ts";

type Content<Role> = Extract<LanguageModelV3Message, { role: Role }>["content"];

/** The key in a part's or a message's options whose fields go back to the server as they came. */
export const SENT_BACK = "chat";

/** The JSON of a streamed Chat Completions request. */
export function requestBody(
  fields: JsonObject,
  call: LanguageModelV3CallOptions,
  { streamOptions, reasoning }: Capabilities,
): string {
  const { prompt, tools, responseFormat: format, maxOutputTokens } = call;
  return JSON.stringify({
    ...fields,
    max_tokens: maxOutputTokens,
    temperature: call.temperature,
    response_format:
      format?.type === "json"
        ? { type: "json_schema", json_schema: { name: format.name, schema: format.schema, strict: false } }
        : undefined,
    tools: tools
      ?.filter((tool) => tool.type === "function")
      .map(({ name, description, inputSchema: parameters }) => ({
        type: "function",
        function: { name, description, parameters },
      })),
    tool_choice: tools && "auto",
    stream: true,
    stream_options: streamOptions ? { include_usage: true } : undefined,
    messages: prompt
      .flatMap(messagesOf)
      .map((message) =>
        reasoning === "all" && message.role === "assistant" ? { reasoning_content: "", ...message } : message,
      ),
  });
}

function messagesOf(message: LanguageModelV3Message): JsonObject[] {
  switch (message.role) {
    case "system":
      return [{ role: "system", content: message.content }];
    case "user":
      return [{ role: "user", content: userContent(message.content) }];
    case "assistant":
      return [{ role: "assistant", ...assistantFields(message.content), ...message.providerOptions?.[SENT_BACK] }];
    case "tool":
      return message.content
        .filter((part) => part.type === "tool-result")
        .map(({ toolCallId, output }) => ({
          role: "tool",
          tool_call_id: toolCallId,
          content: "value" in output ? output.value : "",
        }));
  }
}

/** Some servers take only a string, so a list is sent only where there is an image. */
function userContent(parts: Content<"user">): unknown {
  if (parts.every((part) => part.type === "text")) return parts.map(({ text }) => text).join("\n\n");
  return parts.map((part) =>
    part.type === "text"
      ? { type: "text", text: part.text }
      : { type: "image_url", image_url: { url: `data:${part.mediaType};base64,${part.data}` } },
  );
}

function assistantFields(parts: Content<"assistant">): JsonObject {
  const said = (type: "text" | "reasoning"): string =>
    parts.map((part) => (part.type === type ? part.text : "")).join("");
  const calls = parts
    .filter((part) => part.type === "tool-call")
    .map(({ toolCallId: id, toolName: name, input, providerOptions }) => ({
      id,
      type: "function",
      function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
      ...providerOptions?.[SENT_BACK],
    }));
  const content = said("text");
  // DeepSeek wants an empty one back too.
  const reasoning = parts.some(({ type }) => type === "reasoning") && { reasoning_content: said("reasoning") };
  return calls.length > 0 ? { content: content || null, ...reasoning, tool_calls: calls } : { content, ...reasoning };
}
