import { host, onHostMessage } from "./host.ts";
import type { RelayedPart } from "./messages.ts";

const open = new Map<string, (part: RelayedPart) => void>();

if (host) onHostMessage((message) => isPart(message) && open.get(message.id)?.(message));

/** `fetch`, made by the editor. It adds the token, which the page never has. */
export async function relayedFetch(
  path: string,
  { method = "GET", headers = {}, body, signal }: Omit<RequestInit, "headers"> & { headers?: Record<string, string> },
): Promise<Response> {
  const bytes = body ? new Uint8Array(await new Response(body).arrayBuffer()) : undefined;
  signal?.throwIfAborted();
  // Not a count, since the answers to an earlier load of the page may still arrive.
  const id = crypto.randomUUID();
  return new Promise((resolve, reject) => {
    let output: ReadableStreamDefaultController<Uint8Array>;
    const forget = (): void => {
      open.delete(id);
      signal?.removeEventListener("abort", abort);
    };
    const fail = (error: unknown): void => {
      forget();
      reject(error);
      output.error(error);
    };
    const abort = (): void => {
      host?.postMessage({ type: "abort", id });
      fail(signal?.reason);
    };
    const stream = new ReadableStream<Uint8Array>({
      start(controller) {
        output = controller;
      },
      cancel: abort,
    });
    open.set(id, (part) => {
      if (part.type === "head") resolve(new Response(part.status === 204 ? null : stream, part));
      else if (part.type === "chunk") output.enqueue(part.bytes);
      else if (part.error !== undefined) fail(new Error(part.error));
      else {
        forget();
        output.close();
      }
    });
    signal?.addEventListener("abort", abort);
    host?.postMessage({ type: "request", id, path, method, headers, body: bytes });
  });
}

function isPart(message: { type: string }): message is RelayedPart {
  return ["head", "chunk", "end"].includes(message.type);
}
