import { createOpenAI } from "@ai-sdk/openai";
import type { JSONObject } from "@ai-sdk/provider";
import { EFFORTS } from "../../session/effort.ts";
import type { Backend, RequestContext } from "../backend.ts";
import { fetchThrough } from "../http/fetch.ts";
import { unlessEffortDropped } from "../wire/effort.ts";
import type { Connection } from "./connection.ts";
import { newResponsesMender, withRawReasoning } from "./responses-events.ts";

const NEVER_REASONS = /^(ft:)?(gpt-[34]|chatgpt-)/;

/** The Responses API. With `store: false` the package asks for encrypted reasoning, which then goes back with the reply. */
export function connect({ name, baseURL, apiKey = "none", isOfficial, route }: Connection): Backend {
  const fetch = fetchThrough(route, isOfficial ? undefined : newResponsesMender);
  const model = createOpenAI({ baseURL, apiKey, fetch }).responses(name);
  return {
    callsAsText: true,
    efforts: NEVER_REASONS.test(name) ? [] : EFFORTS,
    async stream(call, context) {
      const usual = { store: false, strictJsonSchema: false, promptCacheKey: context.conversation.slice(-64) };
      const { stream } = await model.doStream({
        ...call,
        includeRawChunks: true,
        tools: call.tools?.map((tool) => ({ ...tool, strict: false })),
        providerOptions: { openai: { ...usual, ...reasoningOptions(name, context) } },
      });
      return unlessEffortDropped(withRawReasoning(stream));
    },
  };
}

function reasoningOptions(name: string, { effort, capabilities }: RequestContext): JSONObject {
  if (!effort) return {};
  // GPT-5.1 to 5.4 do not reason unless asked. The pro models always do, and some refuse `medium`.
  const usual = /-pro\b/.test(name) ? undefined : "medium";
  return {
    // The package goes by the name, but a deployment on Azure may have any.
    forceReasoning: true,
    // Other servers of this protocol may not know the `developer` role, which that would bring.
    systemMessageMode: /^(gpt-|o)\d/.test(name) ? undefined : "system",
    reasoningEffort: effort === "auto" ? usual : effort,
    reasoningSummary: capabilities.summaries && effort !== "none" ? "auto" : undefined,
  };
}
