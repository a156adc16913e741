import type { Context } from "hono";
import { stream } from "hono/streaming";
import type { Session } from "../agent/api.ts";

const HEARTBEAT_MS = 10_000;
const CONTENT_TYPE = { "Content-Type": "application/x-ndjson; charset=utf-8" };

/** The stored events after `after`, one a line. */
export async function pastEvents(c: Context, session: Session, after: number): Promise<Response> {
  let lines = "";
  for await (const event of session.events({ after, follow: false })) lines += `${JSON.stringify(event)}\n`;
  return c.body(lines, 200, CONTENT_TYPE);
}

/** The same, and then new events until the reader leaves. Empty lines tell it that a quiet connection is alive. */
export function followEvents(c: Context, session: Session, after: number): Response {
  c.header("Content-Type", CONTENT_TYPE["Content-Type"]);
  return stream(
    c,
    async (output) => {
      const left = new AbortController();
      output.onAbort(() => left.abort());
      const heartbeat = setInterval(() => void output.writeln(""), HEARTBEAT_MS).unref();
      try {
        await output.writeln("");
        for await (const event of session.events({ after, signal: left.signal }))
          await output.writeln(JSON.stringify(event));
      } finally {
        clearInterval(heartbeat);
      }
    },
    // The HTTP status has already been sent, so just close. The reader reconnects, and that request gets the error.
    (_error, output) => output.close(),
  );
}
