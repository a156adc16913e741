import type { JsonObject } from "../../text/json.ts";
import type { Backend } from "../backend.ts";
import { postForEvents } from "../http/events.ts";
import { replyParts } from "./chat-reply.ts";
import { requestBody } from "./chat-request.ts";
import type { Connection } from "./connection.ts";

/**
 * A Chat Completions client of our own. Fast local servers use this protocol, and the AI SDK's package for it would add
 * noticeably to the start-up time and to each move.
 */
export function connect(
  { name, baseURL, apiKey, route }: Connection,
  extras: { headers?: Record<string, string>; body?: JsonObject } = {},
): Backend {
  const headers = {
    "content-type": "application/json",
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    ...extras.headers,
  };
  const url = `${baseURL.replace(/\/$/, "")}/chat/completions`;
  return {
    callsAsText: true,
    async stream(call) {
      const body = requestBody({ model: name, ...extras.body }, call);
      const { bytes } = await postForEvents(route, url, { method: "POST", headers, body, signal: call.abortSignal });
      return replyParts(bytes);
    },
  };
}
