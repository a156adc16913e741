import { ReadableStream } from "node:stream/web";
import type { Context } from "hono";
import { stream } from "hono/streaming";
import type { Session } from "../agent/api.ts";

const HEARTBEAT_MS = 10_000;
const CONTENT_TYPE = { "Content-Type": "application/x-ndjson; charset=utf-8" };

/** The stored events after `after`, one a line. They are read as fast as the reader takes them. */
export function pastEvents(c: Context, session: Session, after: number): Response {
  async function* lines(): AsyncGenerator<Uint8Array> {
    for await (const event of session.events({ after, follow: false })) yield Buffer.from(`${JSON.stringify(event)}\n`);
  }
  return c.body(ReadableStream.from(lines()), 200, CONTENT_TYPE);
}

/** The same, and then new events until the reader leaves. Empty lines tell it that a quiet connection is alive. */
export function followEvents(c: Context, session: Session, after: number): Response {
  c.header("Content-Type", CONTENT_TYPE["Content-Type"]);
  return stream(
    c,
    async (output) => {
      const left = new AbortController();
      output.onAbort(() => left.abort());
      let beating: Promise<unknown> | undefined;
      // One at a time, or they would pile up for a reader that has stalled.
      const beat = (): unknown => (beating ??= output.writeln("").then(() => (beating = undefined)));
      const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
      try {
        await output.writeln("");
        for await (const event of session.events({ after, signal: left.signal })) {
          if (left.signal.aborted) break;
          await output.writeln(JSON.stringify(event));
        }
      } finally {
        clearInterval(heartbeat);
      }
    },
    // The HTTP status has already been sent, so just close. The reader reconnects, and that request gets the error.
    (_error, output) => output.close(),
  );
}
