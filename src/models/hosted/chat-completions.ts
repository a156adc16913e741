import { createOpenAICompatible, type OpenAICompatibleProviderSettings } from "@ai-sdk/openai-compatible";
import type { Backend } from "../backend.ts";
import type { Connection } from "./connection.ts";

const LAX = { openaiCompatible: { strictJsonSchema: false } };

export function connect(
  { name, ...connection }: Connection,
  extras: Partial<OpenAICompatibleProviderSettings> = {},
): Backend {
  const model = createOpenAICompatible({
    // The package files a Gemini thought signature under this name, but looks for it only under "google".
    name: "google",
    includeUsage: true,
    supportsStructuredOutputs: true,
    ...connection,
    ...extras,
  }).chatModel(name);
  return {
    callsAsText: true,
    async stream(call) {
      const { stream } = await model.doStream(call.responseFormat ? { ...call, providerOptions: LAX } : call);
      return stream;
    },
  };
}
