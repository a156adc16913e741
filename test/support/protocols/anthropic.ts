import { frame, named, textOf } from "./common.ts";

/** Anthropic's Messages API. */
export const anthropic = {
  route: /\/messages$/,
  frame,
  failure: (message) => ({ type: "error", error: { type: "api_error", message } }),

  read: ({ system, messages, tools = [], output_config }) => ({
    system: textOf(system),
    tools: tools.map(({ name, description, input_schema }) => ({ name, description, schema: input_schema })),
    messages: named(messages.flatMap(messagesOf)),
    format: output_config?.format?.schema,
  }),

  write({ nth, words, calls, reasoning, refusal, truncated, usage }) {
    const thinking = [
      { type: "thinking_delta", thinking: reasoning },
      { type: "signature_delta", signature: "signed" },
    ];
    const blocks = [
      ...(reasoning === undefined ? [] : [[{ type: "thinking", thinking: "" }, thinking]]),
      ...(words.length > 0 ? [[{ type: "text", text: "" }, words.map((text) => ({ type: "text_delta", text }))]] : []),
      ...calls.map(({ id, name, input }) => [
        { type: "tool_use", id, name, input: {} },
        [{ type: "input_json_delta", partial_json: input }],
      ]),
    ];
    const content = blocks.flatMap(([content_block, deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]);
    const counts = {
      input_tokens: usage.input - usage.cached - (usage.cacheWrite ?? 0),
      cache_read_input_tokens: usage.cached,
      cache_creation_input_tokens: usage.cacheWrite,
    };
    const stop_reason = refusal ? "refusal" : truncated ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
    return {
      content: [{ type: "message_start", message: { id: `msg_${nth}`, model: "test", usage: counts } }, ...content],
      finish: [
        { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output } },
        { type: "message_stop" },
      ],
    };
  },
};

/** One user message holds every result and message since the last reply. */
function messagesOf({ role, content }) {
  if (role === "assistant") {
    const calls = content.filter(({ type }) => type === "tool_use");
    return [
      { role, text: textOf(content), calls: calls.map(({ id, name, input }) => ({ id, name, arguments: input })) },
    ];
  }
  const messages = [];
  for (const part of content) {
    if (part.type === "tool_result") messages.push({ role: "tool", id: part.tool_use_id, text: textOf(part.content) });
    else if (part.type === "text") messages.push({ role, text: part.text });
    else messages.at(-1).images = [...(messages.at(-1).images ?? []), part.source.media_type];
  }
  return messages;
}
