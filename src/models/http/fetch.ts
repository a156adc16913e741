import { streamOf } from "../wire/stream-parts.ts";
import { headersOf } from "./client.ts";
import { postForEvents, type Route } from "./events.ts";

/**
 * The `fetch` for the AI SDK's provider packages, which gives their requests our proxy, time-outs and redirect rule.
 * It handles what they send: a POST of JSON text that is answered with server-sent events.
 */
export function fetchThrough(route: Route): typeof fetch {
  return async (address, init = {}) => {
    const { response, bytes } = await postForEvents(route, String(address), {
      method: init.method,
      headers: Object.fromEntries(new Headers(init.headers)),
      body: String(init.body),
      signal: init.signal ?? undefined,
    });
    return new Response(streamOf(bytes), { headers: headersOf(response) });
  };
}
