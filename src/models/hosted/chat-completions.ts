import { EFFORTS, type Effort } from "../../session/effort.ts";
import type { JsonObject } from "../../text/json.ts";
import type { Backend } from "../backend.ts";
import { postForEvents } from "../http/events.ts";
import { replyParts } from "./chat-reply.ts";
import { requestBody } from "./chat-request.ts";
import type { Connection } from "./connection.ts";

/** What a host adds to the protocol. */
interface Dialect {
  headers?: Record<string, string>;
  efforts: readonly Effort[];
  fields(effort: Effort | undefined): JsonObject;
}

const PLAIN: Dialect = {
  efforts: EFFORTS.filter((effort) => effort !== "auto"),
  fields: (effort) => ({ reasoning_effort: effort }),
};

/**
 * A Chat Completions client of our own. Fast local servers use this protocol, and the AI SDK's package for it would add
 * noticeably to the start-up time and to each move.
 */
export function connect({ name, baseURL, apiKey, route }: Connection, dialect: Dialect = PLAIN): Backend {
  const headers = {
    "content-type": "application/json",
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    ...dialect.headers,
  };
  const url = `${baseURL.replace(/\/$/, "")}/chat/completions`;
  return {
    callsAsText: true,
    efforts: dialect.efforts,
    async stream(call, { effort, capabilities }) {
      const body = requestBody({ model: name, ...dialect.fields(effort) }, call, capabilities);
      const { bytes } = await postForEvents(route, url, { method: "POST", headers, body, signal: call.abortSignal });
      return replyParts(bytes);
    },
  };
}
