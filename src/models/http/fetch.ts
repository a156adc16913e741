import { streamOf } from "../parts.ts";
import { headersOf } from "./client.ts";
import { postForEvents, type Route } from "./events.ts";

/** As much of `fetch` as the provider packages use: a POST of JSON text that is answered with server-sent events. */
export function fetchThrough(route: Route): typeof fetch {
  return async (address, init = {}) => {
    const { url, response, bytes } = await postForEvents(route, String(address), {
      method: init.method,
      headers: init.headers as Record<string, string>,
      body: String(init.body),
      signal: init.signal ?? undefined,
    });
    // These are the fields that the packages read. A real `Response` would make Node load its whole `fetch`.
    const headers = new Map(Object.entries(headersOf(response)));
    return { ok: true, status: 200, url: url.href, headers, body: streamOf(bytes) } as unknown as Response;
  };
}
