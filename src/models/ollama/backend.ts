import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import * as z from "zod";
import { type JsonObject, objectIn } from "../../text/json.ts";
import type { Backend, ModelOptions, RequestContext, Server } from "../backend.ts";
import type { EnvSettings } from "../env-settings.ts";
import { failureDetails } from "../failure/details.ts";
import { overflow } from "../failure/error.ts";
import { HttpClient } from "../http/client.ts";
import { withExtra } from "../http/headers.ts";
import { bounded } from "../wire/reply-size.ts";
import { chatParts, chatRequest } from "./chat.ts";
import { roughTokens } from "./rough-tokens.ts";

const Shown = z.object({ parameters: z.string().optional(), model_info: z.record(z.string(), z.unknown()).optional() });

export class OllamaBackend implements Backend {
  readonly efforts = ["none", "low", "medium", "high"] as const;
  window: number;
  private isShown = false;
  private parameterCount: number | undefined;
  private readonly client: HttpClient;

  constructor(
    private readonly name: string,
    private readonly server: Server,
    private readonly options: ModelOptions,
    envSettings: EnvSettings,
    usualWindow: number,
  ) {
    this.client = new HttpClient(options.env, envSettings.stallSeconds);
    this.window = options.context ?? (Number(options.env.OLLAMA_CONTEXT_LENGTH) || usualWindow);
  }

  /**
   * Decides the window: `--context`, else the Modelfile's, else the default, and never more than the model was trained
   * for.
   */
  async prepare({ signal }: { signal?: AbortSignal }): Promise<undefined> {
    if (this.isShown) return;
    const response = await this.post("api/show", { model: this.name }, signal).catch(unlessMissingRoute);
    const { parameters = "", model_info: info = {} } =
      Shown.safeParse(response && objectIn(await text(response))).data ?? {};
    const chosen = Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]);
    const trained = Number(Object.entries(info).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1]);
    this.window = Math.min(this.options.context ?? (chosen || this.window), trained || Number.POSITIVE_INFINITY);
    this.parameterCount = Number(info["general.parameter_count"]) || undefined;
    this.isShown = true;
  }

  parameters(): number | undefined {
    return this.parameterCount;
  }

  async stream(
    call: LanguageModelV3CallOptions,
    { effort }: RequestContext,
  ): Promise<AsyncIterable<LanguageModelV3StreamPart>> {
    await this.prepare({ signal: call.abortSignal });
    // Releases that do not know `truncate` would drop messages to make it fit.
    if (roughTokens(call) > this.window) throw this.overflow();
    const body = { ...chatRequest(this.name, call, this.window), think: effort === "none" ? false : effort };
    const response = await this.post("api/chat", body, call.abortSignal);
    return chatParts(bounded<string>(response.setEncoding("utf8")));
  }

  /** A prompt that fills the window to the last token has been cut to it. */
  async checkPromptNotCut(_call: LanguageModelV3CallOptions, read: number): Promise<void> {
    if (read >= this.window) throw this.overflow();
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private overflow(): Error {
    return overflow(`ollama/${this.name}`, this.window);
  }

  private post(route: string, body: JsonObject, signal: AbortSignal | undefined): Promise<IncomingMessage> {
    const { url, key } = this.server;
    const own = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
    const headers = withExtra(own, this.server.headers);
    return this.client.expectOk(new URL(route, url), { method: "POST", headers, body: JSON.stringify(body), signal });
  }
}

/**
 * Ignores a 404 for the route, since a gateway may serve only `/api/chat`. A 404 that mentions the model is rethrown.
 */
function unlessMissingRoute(error: unknown): undefined {
  const { status, body } = failureDetails(error);
  if (status !== 404 || /model/i.test(body)) throw error;
}
