import { frame, mediaTypeOf, named, textOf, userMessage } from "./common.ts";

const isSystem = ({ role }) => role === "system" || role === "developer";

/** OpenAI's Responses API. */
export const responses = {
  route: /\/responses$/,
  frame,
  failure: (message) => ({
    type: "error",
    sequence_number: 0,
    error: { type: "server_error", code: "server_error", message, param: null },
  }),

  read: ({ input, tools = [], text }) => ({
    system: textOf(input.find(isSystem)?.content),
    tools: tools.map(({ name, description, parameters }) => ({ name, description, schema: parameters })),
    messages: named(input.filter((item) => !isSystem(item) && item.type !== "reasoning").reduce(addItem, [])),
    format: text?.format?.schema,
  }),

  write({ nth, words, calls, reasoning, refusal, truncated, usage }) {
    const id = `msg_${nth}`;
    const deltas = words.map((delta) => ({ type: "response.output_text.delta", item_id: id, delta }));
    const summary = {
      type: "response.reasoning_summary_text.delta",
      item_id: `rs_${nth}`,
      summary_index: 0,
      delta: reasoning,
    };
    const items = [
      ...(reasoning ? [[{ type: "reasoning", id: `rs_${nth}`, encrypted_content: "signed" }, [summary]]] : []),
      ...(words.length > 0 ? [[{ type: "message", id }, deltas]] : []),
      ...calls.map(({ id, name, input }) => [
        { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: input, status: "completed" },
        [],
      ]),
    ];
    const content = items.flatMap(([item, between], output_index) => [
      { type: "response.output_item.added", output_index, item },
      ...between,
      { type: "response.output_item.done", output_index, item },
    ]);
    const reason = refusal ? "content_filter" : truncated ? "max_output_tokens" : undefined;
    const response = {
      incomplete_details: reason && { reason },
      usage: {
        input_tokens: usage.input,
        output_tokens: usage.output,
        input_tokens_details: { cached_tokens: usage.cached },
      },
    };
    return {
      content: [
        { type: "response.created", response: { id: `resp_${nth}`, created_at: 0, model: "test" } },
        ...content,
      ],
      finish: [{ type: reason ? "response.incomplete" : "response.completed", response }],
    };
  },
};

function addItem(messages, item) {
  if (item.type === "function_call_output") messages.push({ role: "tool", id: item.call_id, text: item.output });
  else if (item.role === "user") {
    const images = item.content.filter((part) => part.image_url).map((part) => mediaTypeOf(part.image_url));
    messages.push(userMessage(textOf(item.content), images));
  } else {
    if (messages.at(-1)?.role !== "assistant") messages.push({ role: "assistant", text: "", calls: [] });
    const reply = messages.at(-1);
    if (item.type !== "function_call") reply.text += textOf(item.content);
    else reply.calls.push({ id: item.call_id, name: item.name, arguments: JSON.parse(item.arguments) });
  }
  return messages;
}
