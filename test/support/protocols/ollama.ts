import { parsed, userMessage } from "./common.ts";

/** Ollama's own `/api/chat`. It has no way to refuse, and does not name an image's type. */
export const ollama = {
  route: /^\/api\/chat$/,
  contentType: "application/x-ndjson",
  heartbeat: "\n",
  frame: (event) => `${JSON.stringify(event)}\n`,
  failure: (error) => ({ error }),

  read: ({ messages, tools = [], format }) => ({
    system: messages.find(({ role }) => role === "system")?.content ?? "",
    tools: tools.map(({ function: { name, description, parameters } }) => ({ name, description, schema: parameters })),
    messages: messages.filter(({ role }) => role !== "system").map(messageOf),
    format,
  }),

  write({ words, calls, reasoning, truncated, usage }) {
    const pieces = [
      ...(reasoning ? [{ thinking: reasoning }] : []),
      ...words.map((content) => ({ content })),
      ...calls.map(({ id, name, input }) => ({ tool_calls: [{ id, function: { name, arguments: parsed(input) } }] })),
    ];
    const counts = { prompt_eval_count: usage.input, eval_count: usage.output };
    return {
      content: pieces.map((piece) => ({ message: { role: "assistant", content: "", ...piece }, done: false })),
      finish: [{ done: true, done_reason: truncated ? "length" : "stop", ...counts }],
    };
  },
};

function messageOf({ role, content: text, images = [], tool_calls: calls = [], tool_call_id: id, tool_name: name }) {
  if (role === "tool") return { role, id, name, text };
  if (role === "user")
    return userMessage(
      text,
      images.map(() => "image/*"),
    );
  return { role, text, calls: calls.map(({ id, function: call }) => ({ id, ...call })) };
}
