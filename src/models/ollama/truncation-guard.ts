import { json } from "node:stream/consumers";
import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import * as z from "zod";
import { say } from "../../text/messages/index.ts";
import type { Backend, ModelOptions, RequestContext } from "../backend.ts";
import { failureDetails } from "../failure/details.ts";
import { ModelFailureError } from "../failure/error.ts";
import { askParameterCount, type ServedModel } from "../hosted/parameter-count.ts";
import { withExtra } from "../http/headers.ts";
import { OLLAMA_PORT } from "./address.ts";
import { roughTokens } from "./rough-tokens.ts";

const Running = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number() })) });

/**
 * Wraps the backend of a server that may be Ollama. On other providers' protocols Ollama keeps its own window, often of
 * 4,096 tokens, and silently cuts a longer prompt. If the server looks like Ollama, this asks it for that window, and
 * reports a cut prompt as an overflow.
 */
export class OllamaTruncationGuard implements Backend {
  readonly callsAsText: boolean | undefined;
  readonly efforts: Backend["efforts"];
  private looksLikeOllama: boolean;
  private isAsked = false;
  private served: number | undefined;
  private parameterCount: Promise<number | undefined> | undefined;

  constructor(
    private readonly inner: Backend,
    private readonly server: ServedModel,
    private readonly options: ModelOptions,
  ) {
    const { port } = server.url;
    this.callsAsText = inner.callsAsText;
    this.efforts = inner.efforts;
    this.looksLikeOllama = port === OLLAMA_PORT || port === /:(\d+)/.exec(options.env.OLLAMA_HOST ?? "")?.[1];
  }

  get window(): number | undefined {
    return this.served && Math.min(this.served, this.options.context ?? this.served);
  }

  parameters(): Promise<number | undefined> {
    this.parameterCount ??= askParameterCount(this.server, this.looksLikeOllama);
    return this.parameterCount;
  }

  async stream(
    call: LanguageModelV3CallOptions,
    requestContext: RequestContext,
  ): Promise<AsyncIterable<LanguageModelV3StreamPart>> {
    if (this.served && roughTokens(call) > this.served) throw this.overflow(this.served);
    return this.inner.stream(call, requestContext).catch((error) => {
      this.looksLikeOllama ||= failureDetails(error).body.includes("ollama.ai/");
      throw error;
    });
  }

  async checkPromptNotCut(call: LanguageModelV3CallOptions, read: number): Promise<void> {
    // Servers that do not count tokens report small, fixed numbers, which do not mean that the prompt was cut.
    if (!this.served && (this.isAsked || (!this.looksLikeOllama && read < 1000))) return;
    const sent = roughTokens(call);
    const isShort = read < sent * 0.6;
    const looksCapped = read < sent && read % 1024 === 0;
    if (!this.isAsked && (this.looksLikeOllama || isShort || looksCapped)) {
      this.served = await this.askWindow().catch(() => undefined);
      this.isAsked = true;
    }
    const { served } = this;
    if (served && (read >= served || sent > served || (isShort && sent > served / 2))) throw this.overflow(served);
  }

  close(): Promise<void> {
    return this.server.client.close();
  }

  private async askWindow(): Promise<number | undefined> {
    const { url, name, client, headers } = this.server;
    const response = await client.expectOk(new URL("/api/ps", url), {
      headers: withExtra({}, headers),
      signal: AbortSignal.timeout(2000),
    });
    const names = [name, `${name}:latest`].map((spelling) => spelling.toLowerCase());
    return Running.parse(await json(response)).models.find((model) => names.includes(model.name.toLowerCase()))
      ?.context_length;
  }

  private overflow(window: number): ModelFailureError {
    return new ModelFailureError("overflow", say("model_prompt_cut", { window, name: this.server.name }));
  }
}
