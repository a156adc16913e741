import type { LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";

export interface ScriptedMessage {
  role: "user" | "assistant" | "tool";
  text: string;
  /** The calls of an assistant message. */
  calls?: { id: string; name: string; arguments: unknown }[];
  /** The call that a tool message answers, and its tool. */
  id?: string;
  name?: string;
  /** The media types of a user message's images. */
  images?: string[];
}

export interface ScriptedRequest {
  system: string;
  tools: { name: string; description: string; schema: Record<string, unknown> }[];
  messages: ScriptedMessage[];
  /** The system prompt, the tools and the messages as one text, to search in. */
  readonly text: string;
}

export function requestOf({ prompt, tools = [] }: LanguageModelV3CallOptions): ScriptedRequest {
  return withText({
    system: prompt.flatMap((message) => (message.role === "system" ? [message.content] : [])).join("\n"),
    tools: tools
      .filter((tool) => tool.type === "function")
      .map(({ name, description = "", inputSchema }) => ({ name, description, schema: { ...inputSchema } })),
    messages: prompt.flatMap(messagesOf),
  });
}

/** The text is worked out when it is read: a long run would otherwise hold a copy of its conversation for each move. */
export function withText<Request extends Omit<ScriptedRequest, "text">>(request: Request): Request & ScriptedRequest {
  return {
    ...request,
    get text(): string {
      const tools = request.tools.map((tool) => `${tool.name}: ${tool.description} ${JSON.stringify(tool.schema)}`);
      const messages = request.messages.flatMap(({ text, calls = [] }) => [
        text,
        ...calls.map((call) => `${call.name} ${JSON.stringify(call.arguments)}`),
      ]);
      return [request.system, ...tools, ...messages].filter(Boolean).join("\n");
    },
  };
}

function messagesOf(message: LanguageModelV3Message): ScriptedMessage[] {
  switch (message.role) {
    case "system":
      return [];
    case "user": {
      const text = message.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
      const images = message.content.flatMap((part) => (part.type === "file" ? [part.mediaType] : []));
      return [{ role: "user", text, ...(images.length > 0 && { images }) }];
    }
    case "assistant": {
      const text = message.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("");
      const calls = message.content
        .filter((part) => part.type === "tool-call")
        .map((part) => ({ id: part.toolCallId, name: part.toolName, arguments: part.input }));
      return [{ role: "assistant", text, calls }];
    }
    case "tool":
      return message.content
        .filter((part) => part.type === "tool-result")
        .map(({ toolCallId: id, toolName: name, output }) => {
          const text = output.type === "text" || output.type === "error-text" ? output.value : JSON.stringify(output);
          return { role: "tool", id, name, text };
        });
  }
}
