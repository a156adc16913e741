import { setTimeout as sleep } from "node:timers/promises";
import type { Charging, Model, ModelFailure, ModelHooks, ModelReply, ModelRequest } from "../engine/ports.ts";
import { say, worded } from "../text/messages/index.ts";
import type { Backend, ModelOptions, ModelSetup, Source } from "./backend.ts";
import type { EnvSettings } from "./env-settings.ts";
import { type FailureDetails, failureDetails, isOverflow, windowIn } from "./failure/details.ts";
import { ModelFailureError } from "./failure/error.ts";
import { duration, explainFailure, quote } from "./failure/explain.ts";
import { waitBeforeRetry } from "./failure/retry.ts";
import { roughTokens } from "./ollama/rough-tokens.ts";
import { priced, type Tariff, tariffOf } from "./price/tariff.ts";
import { badCallIn } from "./reply/bad-calls.ts";
import { LiveReply } from "./reply/live-reply.ts";
import { withWrittenCalls } from "./reply/written-calls.ts";
import { type Capabilities, fallbackFor, initialCapabilities } from "./wire/capabilities.ts";
import type { Codec } from "./wire/codec.ts";
import { EffortSearch } from "./wire/effort.ts";
import { withImagesAfterResults } from "./wire/images.ts";
import { LoopGuard } from "./wire/loops.ts";
import { readReply } from "./wire/read-reply.ts";
import { RefusedImages } from "./wire/refused-images.ts";
import { schemaCodec } from "./wire/schema.ts";
import { toolsCodec } from "./wire/tools.ts";

const ABORTED: ModelFailure = { kind: "failure", cause: "aborted", message: "Interrupted." };

/**
 * Implements the model port on any backend: it chooses the wire, retries, and turns every error into a `ModelFailure`.
 */
export class ProviderModel implements Model {
  readonly id: string;
  private loading: Promise<Backend> | undefined;
  private backend: Backend | undefined;
  private tariff: Tariff | undefined;
  private capabilities: Capabilities;
  private readonly codecs = new WeakMap<Capabilities, Codec>();
  private readonly efforts: EffortSearch;
  private readonly images: RefusedImages;
  /** The window that the server named when it refused a prompt. */
  private namedWindow = Number.POSITIVE_INFINITY;
  /** The time at which a rate limit ends. Every request waits for it, not only the one that was refused. */
  private limitedUntil = 0;
  private answered = false;

  constructor(
    private readonly source: Source,
    private readonly options: ModelOptions,
    private readonly envSettings: EnvSettings,
  ) {
    this.id = source.id;
    this.images = new RefusedImages(source);
    this.efforts = new EffortSearch(source);
    this.capabilities = initialCapabilities(source.wire ?? options.wire ?? "tools");
  }

  get window(): number {
    return Math.min(this.namedWindow, this.knownWindow ?? this.source.window);
  }

  private get knownWindow(): number | undefined {
    return this.backend?.window ?? this.options.context ?? this.tariff?.window;
  }

  /** For `doctor --try`: where the requests go, and what has been learnt from them. */
  get setup(): ModelSetup {
    const isWindowGuessed = this.knownWindow === undefined && this.window === this.source.window;
    return { server: this.source.server, wire: this.capabilities.wire, isWindowGuessed, answered: this.answered };
  }

  async lookUp(): Promise<Charging> {
    return (await this.loadTariff()).charging;
  }

  get wire(): Model["wire"] {
    return this.capabilities.wire;
  }

  async parameters(): Promise<number | undefined> {
    return this.backend?.parameters?.();
  }

  prepare(hooks: ModelHooks, mayDownload: boolean): ReturnType<Model["prepare"]> {
    return this.withRetries(hooks, async (backend) => {
      const what = await backend.prepare?.(hooks, mayDownload);
      return what === undefined ? { kind: "ready" } : { kind: "download", what };
    });
  }

  async reply(request: ModelRequest, hooks: ModelHooks): Promise<ModelReply | ModelFailure> {
    let streams = 0;
    const reply = await this.unpricedReply(request, hooks, () => streams++);
    const isWhole = reply.kind === "reply";
    const lost = isWhole ? streams > 1 : streams > 0 || reply.cause === "aborted";
    if (!isWhole && !lost) return reply;
    const tariff = await this.loadTariff();
    if (lost && tariff.charging !== "free" && tariff.charging !== "unknown") hooks.unreported?.();
    return isWhole ? { ...reply, usage: priced(reply.usage, tariff) } : reply;
  }

  private async loadTariff(): Promise<Tariff> {
    this.tariff ??= await tariffOf(this.source, this.options.prices);
    return this.tariff;
  }

  /** `onStream` is called whenever the server begins a reply, from when on it may charge for it. */
  private unpricedReply(
    whole: ModelRequest,
    hooks: ModelHooks,
    onStream: () => void,
  ): Promise<ModelReply | ModelFailure> {
    const live = new LiveReply(hooks);
    const send = async (backend: Backend, request: ModelRequest): Promise<ModelReply> => {
      for (;;) {
        await this.waitOutRateLimit(hooks);
        const { capabilities } = this;
        try {
          return await this.exchange(backend, request, hooks, live, onStream);
        } catch (error) {
          live.restart();
          if (error instanceof ModelFailureError) throw error;
          const details = failureDetails(error);
          const badCall = badCallIn(details, this.source);
          if (badCall) return badCall;
          if (!this.fallBack(details, capabilities, request, hooks)) throw error;
        }
      }
    };
    return this.withRetries(hooks, (backend) =>
      this.images.send(withImagesAfterResults(whole), hooks, (request) =>
        this.efforts.send(whole.effort ?? "auto", backend, hooks, (effort) => send(backend, { ...request, effort })),
      ),
    );
  }

  async close(): Promise<void> {
    const backend = await this.loading?.catch(() => undefined);
    this.loading = undefined;
    await backend?.close?.();
  }

  private async exchange(
    backend: Backend,
    request: ModelRequest,
    hooks: ModelHooks,
    live: LiveReply,
    onStream: () => void,
  ): Promise<ModelReply> {
    const { call, shown, decode } = this.codecFor(backend)(request);
    const { affordableTokens } = this.capabilities;
    const limit = this.envSettings.maxOutputTokens ?? request.maxOutputTokens;
    const maxOutputTokens = affordableTokens ? Math.min(affordableTokens, limit ?? affordableTokens) : limit;
    const loops = new LoopGuard();
    const abortSignal = AbortSignal.any([hooks.signal, loops.signal]);
    const stream = await backend.stream(
      { ...call, abortSignal, maxOutputTokens, temperature: request.temperature },
      { conversation: request.conversation, effort: request.effort, capabilities: this.capabilities, hooks },
    );
    onStream();
    const reply = await readReply(this.id, loops.watch(stream), (type, piece) =>
      live.show(type, type === "text" ? shown(piece) : piece),
    );
    if (loops.signal.aborted) return decode(loops.cutShort(reply, roughTokens(call)));
    await backend.checkPromptNotCut?.(call, reply.usage.input);
    // Ollama's Responses stream reports a reply that the limit cut as a clean stop.
    const truncated = reply.truncated || reply.usage.output === maxOutputTokens;
    return withWrittenCalls(decode({ ...reply, truncated }), request, this.capabilities.wire);
  }

  private codecFor({ callsAsText = false }: Backend): Codec {
    const { capabilities } = this;
    const codec =
      this.codecs.get(capabilities) ??
      (capabilities.wire === "tools" ? toolsCodec(capabilities, callsAsText) : schemaCodec(capabilities));
    this.codecs.set(capabilities, codec);
    return codec;
  }

  /**
   * Turns off what the server refused, and returns whether to send the request again. A concurrent request may have
   * turned it off already.
   */
  private fallBack(details: FailureDetails, used: Capabilities, request: ModelRequest, hooks: ModelHooks): boolean {
    const fallback = fallbackFor(details, used, request);
    if (!fallback || (fallback.change.wire && this.options.wire)) return false;
    if (used !== this.capabilities) return true;
    this.capabilities = { ...used, ...fallback.change };
    if (fallback.notice) hooks.notice(fallback.notice(this.id));
    return true;
  }

  /** Runs `work` on the loaded backend, and retries it after transient failures. */
  private async withRetries<Result>(
    { signal, live }: ModelHooks,
    work: (backend: Backend) => Promise<Result>,
  ): Promise<Result | ModelFailure> {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        this.loading ??= this.source.load();
        this.backend = await this.loading;
        return await unlessAborted(work(this.backend), signal);
      } catch (error) {
        if (signal.aborted) break;
        if (error instanceof ModelFailureError) return error.failure;
        const details = failureDetails(error);
        this.answered ||= details.status !== undefined;
        if (isOverflow(details)) this.namedWindow = windowIn(details) ?? this.namedWindow;
        const wait = waitBeforeRetry(details, failures, this.envSettings.retries);
        if (wait === undefined) return explainFailure(details, this.source, this.window);
        if (details.status === 429) this.limitedUntil = Math.max(this.limitedUntil, Date.now() + wait);
        const trouble = { model: this.id, said: quote(details, this.source), time: duration(wait) };
        const text = say(details.status === 429 ? "retry_after_limit" : "retry_after_failure", trouble);
        live({ type: "status", ...worded("text", text) });
        await sleep(wait, undefined, { signal }).catch(() => undefined);
      }
    }
    return ABORTED;
  }

  private async waitOutRateLimit({ signal, live }: ModelHooks): Promise<void> {
    for (let wait = this.limitedUntil - Date.now(); wait > 0; wait = this.limitedUntil - Date.now()) {
      if (wait > 100)
        live({ type: "status", ...worded("text", say("waiting_for_limit", { model: this.id, time: duration(wait) })) });
      await sleep(wait, undefined, { signal });
    }
  }
}

/** Rejects as soon as the signal aborts, even if `work` ignores the signal. */
function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.finally(() => signal?.removeEventListener("abort", abort)).then(resolve, reject);
  });
}
