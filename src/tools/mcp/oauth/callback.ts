import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf } from "../../../text/errors.ts";

export interface Callback {
  url: string;
  /** The query with which the browser came back. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on loopback for the browser's return. A request without this `state` is not that, and changes nothing. */
export async function listenForCallback(state: string, port: number | undefined): Promise<Callback> {
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on("request", (request, response) => {
      const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ""));
      const isOurs = query.get("state") === state;
      response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain; charset=utf-8", connection: "close" });
      if (isOurs) response.end("You can close this page. The terminal says how it went.", () => resolve(query));
      else response.end("This is not the sign-in that Waymark is waiting for.");
    });
  });
  await once(server.listen(port ?? 0, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new Error(`the port for the browser's return cannot be used (${messageOf(error)})`);
  });
  // A fixed port belongs to an address that was registered beforehand, and Claude Code's are spelt with `localhost`.
  const host = port ? "localhost" : "127.0.0.1";
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}/callback`,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}
