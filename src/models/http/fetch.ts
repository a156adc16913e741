import { createParser } from "eventsource-parser";
import { type JsonObject, objectIn } from "../../text/json.ts";
import { streamOf } from "../wire/stream-parts.ts";
import { headersOf } from "./client.ts";
import { postForEvents, type Route } from "./events.ts";

/** Takes each event of one response, and returns what the package should read in its place, if anything. */
export type EventMender = (event: JsonObject) => JsonObject | undefined;

/**
 * The `fetch` for the AI SDK's provider packages, which gives their requests our proxy, time-outs and redirect rule.
 * It handles what they send: a POST of JSON text that is answered with server-sent events.
 */
export function fetchThrough(route: Route, newMender?: () => EventMender): typeof fetch {
  return async (address, init = {}) => {
    const { response, bytes } = await postForEvents(route, String(address), {
      method: init.method,
      headers: Object.fromEntries(new Headers(init.headers)),
      body: String(init.body),
      signal: init.signal ?? undefined,
    });
    return new Response(streamOf(newMender ? mended(bytes, newMender()) : bytes), { headers: headersOf(response) });
  };
}

async function* mended(bytes: AsyncIterable<Uint8Array>, mend: EventMender): AsyncGenerator<Uint8Array> {
  const events: string[] = [];
  const parser = createParser({
    onEvent({ data }) {
      const event = objectIn(data);
      const sent = event ? JSON.stringify(mend(event)) : data.replaceAll("\n", " ");
      if (sent) events.push(`data: ${sent}\n\n`);
    },
  });
  const decoder = new TextDecoder();
  for await (const piece of bytes) {
    parser.feed(decoder.decode(piece, { stream: true }));
    if (events.length > 0) yield Buffer.from(events.splice(0).join(""));
  }
}
