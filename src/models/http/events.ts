import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { bounded } from "../wire/reply-size.ts";
import { errorOf, type HttpClient, type HttpRequest } from "./client.ts";
import { type ExtraHeaders, withExtra } from "./headers.ts";

const MOST_REDIRECTS = 3;

/** How to reach one server: the client, and the query and the headers that are added to every request. */
export interface Route {
  client: HttpClient;
  query: URLSearchParams;
  headers: ExtraHeaders;
}

/** Sends a request that is answered with server-sent events. Any other answer throws. */
export async function postForEvents(
  { client, query, headers }: Route,
  address: string,
  given: HttpRequest,
): Promise<{ response: IncomingMessage; bytes: AsyncIterable<Uint8Array> }> {
  const request = { ...given, headers: withExtra(given.headers, headers) };
  let url = new URL(address);
  for (const [name, value] of query) url.searchParams.set(name, value);
  let response = await client.send(url, request);
  for (let hops = 0; hops < MOST_REDIRECTS; hops++) {
    const next = redirection(url, response);
    if (!next) break;
    response.resume();
    url = next;
    response = await client.send(url, request);
  }
  return { response, bytes: await eventsOf(url, response) };
}

/** The target of a redirect. Only one to the same origin is followed, since the request holds a key. */
function redirection(url: URL, { statusCode, headers: { location } }: IncomingMessage): URL | undefined {
  if ((statusCode !== 307 && statusCode !== 308) || !location) return undefined;
  const next = new URL(location, url);
  return next.origin === url.origin ? next : undefined;
}

/** Status 200 can also bring an error as JSON, or a web page. Some servers send events under another content type. */
async function eventsOf(url: URL, response: IncomingMessage): Promise<AsyncIterable<Uint8Array>> {
  const isOk = response.statusCode === 200;
  if (isOk && !/json|html/i.test(response.headers["content-type"] ?? "")) return bounded<Uint8Array>(response);
  const body = await text(bounded(response));
  if (isOk && /^data:/m.test(body)) return Readable.from([Buffer.from(body)]);
  throw errorOf(url, response, body);
}
