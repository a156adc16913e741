import { setTimeout as sleep } from "node:timers/promises";
import type { Model, ModelFailure, ModelHooks, ModelReply, ModelRequest } from "../engine/ports.ts";
import { unlessAborted } from "./abort.ts";
import { duration, failureOf, quote } from "./advice.ts";
import { type Backend, ModelError, type ModelOptions, type Source } from "./backend.ts";
import { concessionTo, type Dialect, firstDialect } from "./dialect.ts";
import { type Fault, faultOf, isOverflow, windowIn } from "./fault.ts";
import { readReply } from "./read-reply.ts";
import { waitBeforeRetry } from "./retry.ts";
import type { Tuning } from "./tuning.ts";
import type { Codec } from "./wire/codec.ts";
import { schemaCodec } from "./wire/schema.ts";
import { toolsCodec } from "./wire/tools.ts";

const ABORTED: ModelFailure = { kind: "failure", cause: "aborted", message: "Interrupted." };

/** The model port over any backend: it chooses the wire, retries, and turns every error into a sentence. */
export class ProviderModel implements Model {
  readonly id: string;
  private loading: Promise<Backend> | undefined;
  private backend: Backend | undefined;
  private dialect: Dialect;
  private readonly codecs = new WeakMap<Dialect, Codec>();
  /** The window that the server named when it refused a prompt. */
  private namedWindow = Number.POSITIVE_INFINITY;
  /** When a rate limit ends. It holds back every request, not only the one that met it. */
  private limitedUntil = 0;

  constructor(
    private readonly source: Source,
    private readonly options: ModelOptions,
    private readonly tuning: Tuning,
  ) {
    this.id = source.id;
    this.dialect = firstDialect(source.wire ?? options.wire ?? "tools");
  }

  get window(): number {
    return Math.min(this.namedWindow, this.backend?.window ?? this.options.context ?? this.source.window);
  }

  prepare(hooks: ModelHooks, mayDownload: boolean): ReturnType<Model["prepare"]> {
    return this.persist(hooks, async (backend) => {
      const what = await backend.prepare?.(hooks, mayDownload);
      return what === undefined ? { kind: "ready" } : { kind: "download", what };
    });
  }

  reply(request: ModelRequest, hooks: ModelHooks): Promise<ModelReply | ModelFailure> {
    let hasShown = false;
    const show = (text: string): void => {
      if (!text || hooks.signal.aborted) return;
      hasShown = true;
      hooks.live({ type: "text", text });
    };
    return this.persist(hooks, async (backend) => {
      for (;;) {
        await this.waitOutRateLimit(hooks);
        const { dialect } = this;
        try {
          return await this.exchange(backend, request, hooks, show);
        } catch (error) {
          if (hasShown && !hooks.signal.aborted) hooks.live({ type: "text", text: "", restart: true });
          hasShown = false;
          if (error instanceof ModelError || !this.concede(faultOf(error), dialect, request, hooks)) throw error;
        }
      }
    });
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
    show: (text: string) => void,
  ): Promise<ModelReply> {
    const { call, shown, decode } = this.codecFor(backend)(request);
    const { maxOutputTokens } = this.tuning;
    const stream = await backend.stream(
      { ...call, abortSignal: hooks.signal, maxOutputTokens },
      { conversation: request.conversation, hooks },
    );
    const reply = await readReply(this.id, stream, (piece) => show(shown(piece)));
    await backend.confirm?.(call, reply.usage.input);
    // Ollama's Responses stream reports a reply that the limit cut as a clean stop.
    const truncated = reply.truncated || reply.usage.output === maxOutputTokens;
    return decode({ ...reply, truncated });
  }

  private codecFor({ callsAsText = false }: Backend): Codec {
    const { dialect } = this;
    const codec =
      this.codecs.get(dialect) ?? (dialect.wire === "tools" ? toolsCodec(dialect, callsAsText) : schemaCodec(dialect));
    this.codecs.set(dialect, codec);
    return codec;
  }

  /** Whether the request should go again in another dialect. A request beside it may have made the change already. */
  private concede(fault: Fault, used: Dialect, request: ModelRequest, hooks: ModelHooks): boolean {
    const concession = concessionTo(fault, used, request);
    if (!concession || (concession.change.wire && this.options.wire)) return false;
    if (used !== this.dialect) return true;
    this.dialect = { ...used, ...concession.change };
    if (concession.notice) hooks.notice(`${this.id} ${concession.notice}`);
    return true;
  }

  /** Does the work, again and again while its faults are of a kind that passes. */
  private async persist<Result>(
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
        if (error instanceof ModelError) return { kind: "failure", cause: error.kind, message: error.message };
        const fault = faultOf(error);
        if (isOverflow(fault)) this.namedWindow = windowIn(fault) ?? this.namedWindow;
        const wait = waitBeforeRetry(fault, failures, this.tuning.retries);
        if (wait === undefined) return failureOf(fault, this.source, this.window);
        if (fault.status === 429) this.limitedUntil = Math.max(this.limitedUntil, Date.now() + wait);
        const trouble = `${fault.status === 429 ? "is rate-limited" : "failed"}${quote(fault, this.source)}`;
        live({ type: "status", text: `${this.id} ${trouble}; trying again in ${duration(wait)}` });
        await sleep(wait, undefined, { signal }).catch(() => undefined);
      }
    }
    return ABORTED;
  }

  private async waitOutRateLimit({ signal, live }: ModelHooks): Promise<void> {
    for (let wait = this.limitedUntil - Date.now(); wait > 0; wait = this.limitedUntil - Date.now()) {
      if (wait > 100) live({ type: "status", text: `${this.id} is rate-limited; waiting ${duration(wait)}` });
      await sleep(wait, undefined, { signal });
    }
  }
}
