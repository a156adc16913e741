import { resolve } from "node:path";
import {
  Client,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import * as z from "zod";
import type { Env } from "../../system/env.ts";
import { messageOf, underlying } from "../../text/errors.ts";
import { count, headline, plainText } from "../../text/text.ts";
import { serverEnvironment } from "./environment.ts";
import type { McpServer } from "./server.ts";
import { ProcessTransport } from "./stdio.ts";

const CLOSED = "it has been closed";
const MAX_PAGES = 100;
const MAX_CALL_MS = 30 * 60_000;
const GOODBYE_MS = 300;
/** How a server of the older SSE transport answers a POST to its address. */
const NOT_STREAMABLE = [400, 404, 405];

/** Looser than the SDK's, which refuses a whole list for one unusual schema. */
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export interface ConnectionOptions {
  cwd: string;
  env: Env;
  /** How long a server may take to start and list its tools. */
  startSeconds: number;
  /** How long a call may go without an answer or a report of progress. */
  callSeconds: number;
}

/**
 * The connection to one server. Errors are phrases for use inside a sentence. After a crash, the next call restarts it.
 */
export class Connection {
  private client: Promise<Client> | undefined;
  private transport: Transport | undefined;
  private closed = false;

  constructor(
    private readonly server: McpServer,
    private readonly options: ConnectionOptions,
  ) {}

  /** The entries of its tool list, unchecked. */
  async listTools(signal?: AbortSignal): Promise<unknown[]> {
    const { startSeconds } = this.options;
    const list = async (): Promise<unknown[]> => {
      const client = await this.connected();
      const tools: unknown[] = [];
      let cursor: string | null | undefined;
      for (let pages = 0; pages < MAX_PAGES && client.getServerCapabilities()?.tools; pages++) {
        const page = await client.request({ method: "tools/list", params: cursor ? { cursor } : {} }, pageSchema);
        tools.push(...page.tools);
        if (!page.nextCursor || page.nextCursor === cursor) break;
        cursor = page.nextCursor;
      }
      return tools;
    };
    return within(startSeconds * 1000, list(), signal).catch((error: unknown) => {
      throw this.explained(error, startSeconds);
    });
  }

  /** Never repeats a call, since the first may have had its effect. */
  async call(name: string, args: unknown, signal: AbortSignal): Promise<unknown> {
    const { startSeconds, callSeconds } = this.options;
    const client = await within(startSeconds * 1000, this.connected(), signal).catch((error: unknown) =>
      this.giveUp(this.explained(error, startSeconds)),
    );
    const patience = { timeout: callSeconds * 1000, resetTimeoutOnProgress: true, maxTotalTimeout: MAX_CALL_MS };
    const request = { method: "tools/call", params: { name, arguments: args } };
    return client
      .request(request, z.unknown(), { ...patience, signal, onprogress: () => {} })
      .catch((error: unknown) => {
        const explained = this.explained(signal.aborted ? signal.reason : error, callSeconds);
        // The server may have restarted and forgotten our session.
        if (error instanceof SdkHttpError) return this.giveUp(explained);
        throw explained;
      });
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.disconnect();
  }

  private connected(): Promise<Client> {
    this.client ??= this.connect(false).catch((error: unknown) => {
      if (error instanceof SdkHttpError && NOT_STREAMABLE.includes(error.status)) return this.connect(true);
      throw error;
    });
    return this.client;
  }

  private async connect(sse: boolean): Promise<Client> {
    if (this.closed) throw new Error(CLOSED);
    const client = new Client({ name: "waymark", version: "1" }, { logger: {} });
    const transport = transportFor(this.server, this.options, sse);
    this.transport = transport;
    await client.connect(transport);
    client.onclose = () => {
      if (this.transport === transport) this.client = undefined;
    };
    return client;
  }

  private async giveUp(error: Error): Promise<never> {
    await this.disconnect();
    throw error;
  }

  private async disconnect(): Promise<void> {
    const { transport } = this;
    this.client = undefined;
    if (transport instanceof StreamableHTTPClientTransport) {
      await within(GOODBYE_MS, transport.terminateSession()).catch(() => {});
    }
    await transport?.close();
  }

  private explained(error: unknown, seconds: number): Error {
    if (this.closed) return new Error(CLOSED);
    if (this.transport instanceof ProcessTransport && this.transport.whyEnded)
      return new Error(this.transport.whyEnded);
    if (error instanceof SdkHttpError) return new Error(`it answered with HTTP status ${error.status}`);
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      return new Error(`it did not answer within ${count(seconds, "second")}`);
    }
    return new Error(headline(plainText(messageOf(underlying(error)) || messageOf(error)).replace(/\s+/g, " "), 1000));
  }
}

function transportFor(server: McpServer, { cwd, env }: ConnectionOptions, sse: boolean): Transport {
  if ("command" in server) {
    const { command, args = [] } = server;
    return new ProcessTransport({
      command,
      args,
      cwd: resolve(cwd, server.cwd ?? "."),
      env: serverEnvironment(server.env, env),
    });
  }
  if (!/^https?:\/\//i.test(server.url) || !URL.canParse(server.url))
    throw new Error("its url is not an http(s) address");
  const options = { requestInit: { headers: server.headers } };
  const Http = sse || server.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Http(new URL(server.url), options);
}

/** Stops waiting after a time-out or an abort. The work itself cannot be cancelled, and goes on. */
function within<Value>(ms: number, work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return new Promise((settle, reject) => {
    const abort = (): void => reject(signal?.reason);
    const timer = setTimeout(() => reject(new SdkError(SdkErrorCode.RequestTimeout, "Timed out")), ms).unref();
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work
      .finally(() => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
      })
      .then(settle, reject);
  });
}
