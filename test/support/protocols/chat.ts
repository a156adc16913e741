import { frame, mediaTypeOf, named, textOf, userMessage } from "./common.ts";

/** OpenAI's Chat Completions, as compatible servers and OpenRouter speak it. */
export const chat = {
  route: /\/chat\/completions$/,
  frame,
  failure: (message, code) => ({ error: { message, code } }),

  read: ({ messages, tools = [], response_format }) => ({
    system: textOf(messages.find(({ role }) => role === "system")?.content),
    tools: tools.map(({ function: { name, description, parameters } }) => ({ name, description, schema: parameters })),
    messages: named(messages.filter(({ role }) => role !== "system").map(messageOf)),
    format: response_format?.json_schema?.schema,
  }),

  write({ words, calls, reasoning, refusal, truncated, usage }) {
    const chunk = (delta, finish_reason = null) => ({ id: "reply", choices: [{ index: 0, delta, finish_reason }] });
    const detail = (fields) => [{ type: "reasoning.text", index: 0, ...fields }];
    const thinking = [
      chunk({ reasoning_content: reasoning, reasoning_details: detail({ text: reasoning }) }),
      chunk({ reasoning_details: detail({ signature: "signed" }) }),
    ];
    const called = calls.map(({ id, name, input }, index) =>
      chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: input } }] }),
    );
    const reason = refusal ? "content_filter" : truncated ? "length" : calls.length > 0 ? "tool_calls" : "stop";
    const counts = {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      prompt_tokens_details: { cached_tokens: usage.cached, cache_write_tokens: usage.cacheWrite },
      ...usage.extra,
    };
    return {
      content: [...(reasoning ? thinking : []), ...words.map((content) => chunk({ content })), ...called],
      finish: [{ ...chunk({}, reason), usage: counts }, "[DONE]"],
    };
  },
};

function messageOf({ role, content, tool_calls: calls = [], tool_call_id: id }) {
  const text = textOf(content);
  if (role === "tool") return { role, id, text };
  if (role === "assistant") {
    return {
      role,
      text,
      calls: calls.map(({ id, function: call }) => ({ id, name: call.name, arguments: JSON.parse(call.arguments) })),
    };
  }
  const images = Array.isArray(content) ? content.filter((part) => part.image_url) : [];
  return userMessage(
    text,
    images.map((part) => mediaTypeOf(part.image_url.url)),
  );
}
