import { messageOf } from "../src/text/errors.ts";
import type { RelayedPart, RelayedRequest } from "../web/host/messages.ts";
import type { Server } from "./server.ts";

/** Makes the page's requests for it. The page has another origin, and on a remote host another machine. */
export class Relay {
  readonly #open = new Map<string, AbortController>();

  constructor(private readonly post: (part: RelayedPart) => Thenable<unknown> | undefined) {}

  async request(server: Server, { id, path, method, headers, body }: RelayedRequest): Promise<void> {
    const controller = new AbortController();
    this.#open.set(id, controller);
    try {
      const response = await server.fetch(path, { method, headers, body, signal: controller.signal });
      await this.post({ type: "head", id, status: response.status, headers: [...response.headers] });
      // The editor would send all the memory that a chunk is a view of.
      for await (const chunk of response.body ?? []) await this.post({ type: "chunk", id, bytes: chunk.slice() });
      await this.post({ type: "end", id });
    } catch (error) {
      if (!controller.signal.aborted) await this.post({ type: "end", id, error: messageOf(error) });
    } finally {
      this.#open.delete(id);
    }
  }

  abort(id: string): void {
    this.#open.get(id)?.abort();
  }

  abortAll(): void {
    for (const controller of this.#open.values()) controller.abort();
  }
}
