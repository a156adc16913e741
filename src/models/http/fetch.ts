import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { streamOf } from "../parts.ts";
import { errorOf, type HttpClient, headersOf } from "./client.ts";

const MOST_REDIRECTS = 3;

/**
 * As much of `fetch` as the provider packages use: a POST of JSON text that is answered with server-sent events.
 * `query` is that of the base URL, which the packages would put before the route.
 */
export function fetchThrough(client: HttpClient, query: URLSearchParams): typeof fetch {
  return async (address, init = {}) => {
    let url = new URL(String(address));
    for (const [name, value] of query) url.searchParams.set(name, value);
    const request = {
      method: init.method,
      headers: init.headers as Record<string, string>,
      body: String(init.body),
      signal: init.signal ?? undefined,
    };
    let response = await client.send(url, request);
    for (let hops = 0; hops < MOST_REDIRECTS; hops++) {
      const next = redirection(url, response);
      if (!next) break;
      response.resume();
      url = next;
      response = await client.send(url, request);
    }
    // These are the fields that the packages read. A real `Response` would make Node load its whole `fetch`.
    const [headers, body] = [new Map(Object.entries(headersOf(response))), await eventsOf(url, response)];
    return { ok: true, status: 200, url: url.href, headers, body } as unknown as Response;
  };
}

/** Only within one origin, since the request holds a key. */
function redirection(url: URL, { statusCode, headers: { location } }: IncomingMessage): URL | undefined {
  if ((statusCode !== 307 && statusCode !== 308) || !location) return undefined;
  const next = new URL(location, url);
  return next.origin === url.origin ? next : undefined;
}

/** Status 200 can also bring an error as JSON, or a web page. Some servers send events under another content type. */
async function eventsOf(url: URL, response: IncomingMessage): Promise<ReadableStream<Uint8Array>> {
  const isOk = response.statusCode === 200;
  if (isOk && !/json|html/i.test(response.headers["content-type"] ?? "")) return streamOf<Uint8Array>(response);
  const body = await text(response);
  if (isOk && /^data:/m.test(body)) return new Blob([body]).stream();
  throw errorOf(url, response, body);
}
