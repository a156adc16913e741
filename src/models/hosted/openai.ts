import { createOpenAI } from "@ai-sdk/openai";
import type { Backend } from "../backend.ts";
import { fetchThrough } from "../http/fetch.ts";
import type { Connection } from "./connection.ts";

/** The Responses API. With `store: false` the package asks for encrypted reasoning, which then goes back with the reply. */
export function connect({ name, baseURL, apiKey = "none", route }: Connection): Backend {
  const model = createOpenAI({ baseURL, apiKey, fetch: fetchThrough(route) }).responses(name);
  return {
    callsAsText: true,
    async stream(call, { conversation }) {
      const { stream } = await model.doStream({
        ...call,
        tools: call.tools?.map((tool) => ({ ...tool, strict: false })),
        providerOptions: { openai: { store: false, strictJsonSchema: false, promptCacheKey: conversation.slice(-64) } },
      });
      return stream;
    },
  };
}
