import { frame, parsed, textOf, userMessage } from "./common.ts";

/** Google's `streamGenerateContent`. */
export const gemini = {
  route: /:streamGenerateContent/,
  frame,
  failure: (message, code) => ({ error: { code, message, status: "UNKNOWN" } }),

  read: ({ systemInstruction, contents, tools = [], generationConfig }, path) => ({
    model: /models\/(.*):/.exec(path)[1],
    system: textOf(systemInstruction?.parts),
    tools: tools
      .flatMap((group) => group.functionDeclarations)
      .map(({ name, description, parameters }) => ({ name, description, schema: parameters })),
    messages: contents.flatMap(messagesOf),
    format: generationConfig?.responseSchema,
  }),

  write({ words, calls, reasoning, refusal, truncated, usage }) {
    const parts = [
      ...(reasoning ? [{ text: reasoning, thought: true }] : []),
      ...words.map((text) => ({ text })),
      ...calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: parsed(input) } })),
    ];
    if (reasoning) parts.at(-1).thoughtSignature = "signed";
    const usageMetadata = {
      promptTokenCount: usage.input,
      candidatesTokenCount: usage.output,
      cachedContentTokenCount: usage.cached,
    };
    const finishReason = refusal ? "SAFETY" : truncated ? "MAX_TOKENS" : "STOP";
    return {
      content: parts.map((part) => ({ candidates: [{ content: { role: "model", parts: [part] } }] })),
      finish: [{ candidates: [{ finishReason }], usageMetadata }],
    };
  },
};

function messagesOf({ role, parts }) {
  const all = (key) => parts.flatMap((part) => part[key] ?? []);
  if (role === "model") {
    const calls = all("functionCall").map(({ id, name, args }) => ({ id, name, arguments: args }));
    return [{ role: "assistant", text: textOf(parts.filter(({ thought }) => !thought)), calls }];
  }
  const results = all("functionResponse");
  if (results.length > 0)
    return results.map(({ id, name, response }) => ({ role: "tool", id, name, text: response.content }));
  return [
    userMessage(
      textOf(parts),
      all("inlineData").map((data) => data.mimeType),
    ),
  ];
}
