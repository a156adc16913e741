import http, { type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import { APICallError } from "@ai-sdk/provider";
import type { Env } from "../../system/env.ts";
import { proxyFor } from "./proxy.ts";

export interface HttpRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

const CONNECT_SECONDS = 15;

/** Keep-alive connections on `node:http`, which costs less time and memory than `fetch`. Idle ones hold no process open. */
export class HttpClient {
  private readonly agents = new Map<string, Promise<http.Agent>>();

  constructor(
    private readonly env: Env,
    private readonly stallSeconds: number,
  ) {}

  /** Resolves whatever the status. Any byte from the server, a heartbeat included, restarts the stall time-out. */
  async send(url: URL, { method = "GET", headers, body, signal }: HttpRequest = {}): Promise<IncomingMessage> {
    const agent = await this.agentFor(url);
    const { request } = url.protocol === "https:" ? await import("node:https") : http;
    // Some hosts refuse a request that names no client.
    const named = { "user-agent": "waymark", ...headers };
    const options = { method, headers: named, agent, signal, timeout: this.stallSeconds * 1000 };
    return new Promise((resolve, reject) => {
      let response: IncomingMessage | undefined;
      const sent = request(url, options, (received) => {
        response = received;
        resolve(received);
      });
      sent.on("timeout", () => (response ?? sent).destroy(timeOut("STALLED", this.stallSeconds)));
      sent.on("socket", limitConnecting);
      // An abort after the whole response has come, but before it is read, fails a socket to which Node no longer listens.
      sent.on("socket", (socket) => socket.off("error", ignore).on("error", ignore));
      sent.on("error", (error: NodeJS.ErrnoException) => {
        // The server closed an idle connection just as it was reused.
        const wasStale = sent.reusedSocket && !response && (error.code === "ECONNRESET" || error.code === "EPIPE");
        if (wasStale) resolve(this.send(url, { method, headers, body, signal }));
        else reject(error);
      });
      sent.end(body);
    });
  }

  /** Like `send`, but a status other than 2xx throws an `APICallError`, as the provider packages do. */
  async expectOk(url: URL, request?: HttpRequest): Promise<IncomingMessage> {
    const response = await this.send(url, request);
    const status = response.statusCode ?? 0;
    if (status < 200 || status > 299) throw errorOf(url, response, await text(response));
    return response;
  }

  async close(): Promise<void> {
    const agents = await Promise.allSettled(this.agents.values());
    this.agents.clear();
    for (const agent of agents) if (agent.status === "fulfilled") agent.value.destroy();
  }

  private agentFor(url: URL): Promise<http.Agent> {
    const agent = this.agents.get(url.origin) ?? newAgent(url, proxyFor(url, this.env));
    this.agents.set(url.origin, agent);
    return agent;
  }
}

function ignore(): void {}

/** Without this, a host that drops packets would be waited for until the much longer stall time-out. */
function limitConnecting(socket: Socket): void {
  if (!socket.connecting) return;
  const giveUp = (): unknown => socket.connecting && socket.destroy(timeOut("NO_ANSWER", CONNECT_SECONDS));
  setTimeout(giveUp, CONNECT_SECONDS * 1000).unref();
}

function timeOut(code: "STALLED" | "NO_ANSWER", seconds: number): Error {
  return Object.assign(new Error(`nothing came for ${seconds} s`), { code });
}

async function newAgent(url: URL, proxy: URL | undefined): Promise<http.Agent> {
  const options = { keepAlive: true };
  if (url.protocol === "https:") {
    if (proxy) return new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, options);
    return new (await import("node:https")).Agent(options);
  }
  return proxy ? new (await import("http-proxy-agent")).HttpProxyAgent(proxy, options) : new http.Agent(options);
}

export function headersOf(response: IncomingMessage): Record<string, string> {
  return Object.fromEntries(Object.entries(response.headers).map(([name, value]) => [name, String(value)]));
}

export function errorOf(url: URL, response: IncomingMessage, body: string): APICallError {
  return new APICallError({
    message: response.statusMessage ?? "",
    url: url.href,
    requestBodyValues: undefined,
    statusCode: response.statusCode,
    responseHeaders: headersOf(response),
    responseBody: body,
  });
}
