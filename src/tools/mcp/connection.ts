import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import * as z from "zod";
import { messageOf, underlying } from "../../text/errors.ts";
import { count, headline, plainText } from "../../text/text.ts";
import { SignInNeeded } from "./oauth/tokens.ts";
import type { McpServer } from "./server.ts";
import { ProcessTransport } from "./stdio.ts";
import { type TransportOptions, takesSignIn, transportFor } from "./transport.ts";
import { within } from "./within.ts";

const CLOSED = "it has been closed";
const MAX_PAGES = 100;
const MAX_CALL_MS = 30 * 60_000;
const GOODBYE_MS = 300;
/** How a server of the older SSE transport answers a POST to its address. */
const NOT_STREAMABLE = [400, 404, 405];

/** Looser than the SDK's, which refuses a whole list for one unusual schema. */
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export interface ConnectionOptions extends TransportOptions {
  /** Its name in the settings. */
  name: string;
  /** How long a server may take to start and list its tools. */
  startSeconds: number;
  /** How long a call may go without an answer or a report of progress. */
  callSeconds: number;
}

/**
 * The connection to one server. Errors are phrases for use inside a sentence. After a crash, the next call restarts it.
 */
export class Connection {
  /** What the server says about the use of its tools. */
  instructions: string | undefined;
  /** The server has said that its tools have changed since they were listed. */
  toolsChanged = false;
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
      this.instructions = client.getInstructions();
      this.toolsChanged = false;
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
    this.client ??= this.connect("usual").catch((error: unknown) => this.connectOtherwise(error));
    return this.client;
  }

  /** The newer handshake comes second, because some older servers exit, or stay silent, when they are offered it. */
  private async connectOtherwise(refusal: unknown): Promise<Client> {
    const status = refusal instanceof SdkHttpError ? refusal.status : 0;
    const mayBeSse = NOT_STREAMABLE.includes(status);
    if (refusal instanceof ProtocolError || status === 400) {
      await this.transport?.close();
      return this.connect("negotiated").catch((error: unknown) =>
        mayBeSse ? this.connect("sse") : Promise.reject(error),
      );
    }
    if (mayBeSse) return this.connect("sse");
    throw refusal;
  }

  private async connect(how: "usual" | "negotiated" | "sse"): Promise<Client> {
    if (this.closed) throw new Error(CLOSED);
    const onChanged = (): void => {
      this.toolsChanged = true;
    };
    const client = new Client(
      { name: "waymark", version: "1" },
      {
        logger: {},
        versionNegotiation: { mode: how === "negotiated" ? "auto" : "legacy" },
        listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } },
      },
    );
    const transport = transportFor(this.server, this.options, how === "sse");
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

  async disconnect(): Promise<void> {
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
    const unauthorized = error instanceof SdkHttpError && error.status === 401 && takesSignIn(this.server);
    if (unauthorized || underlying(error) instanceof SignInNeeded) {
      const { name } = this.options;
      const word = /^[\w.-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
      return new SignInNeeded(`it answered 401, so sign in to it with \`waymark mcp login ${word}\` in a terminal`);
    }
    if (error instanceof SdkHttpError) return new Error(`it answered with HTTP status ${error.status}`);
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      return new Error(`it did not answer within ${count(seconds, "second")}`);
    }
    return new Error(headline(plainText(messageOf(underlying(error)) || messageOf(error)).replace(/\s+/g, " "), 1000));
  }
}
