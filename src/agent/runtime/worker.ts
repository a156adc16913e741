import * as z from "zod";
import { messageOf, refuse, WaymarkError } from "../../text/errors.ts";
import type { WorkOptions } from "../api.ts";
import { hostOf, newId } from "./host.ts";
import type { OpenSessions } from "./open-sessions.ts";
import { requireValid } from "./require-valid.ts";

const USUAL = { concurrency: 10, leaseSeconds: 10 };

const optionsSchema = z.strictObject({
  concurrency: z.int().min(1).max(10_000).optional(),
  signal: z.instanceof(AbortSignal).optional(),
  leaseSeconds: z.number().min(1).max(3600).optional(),
  onError: z.custom((value) => typeof value === "function", "must be a function").optional(),
} satisfies Record<keyof WorkOptions, z.ZodType>);

/** An agent as a worker. */
export class Worker {
  readonly #closing = new AbortController();
  #working?: Promise<void>;

  constructor(private readonly sessions: OpenSessions) {}

  async work(options: WorkOptions = {}): Promise<void> {
    requireValid("option", optionsSchema, options);
    if (this.#closing.signal.aborted) refuse("This agent has been closed.");
    if (this.#working) refuse("This agent is working already. To run more sessions at once, raise its concurrency.");
    this.#working = this.#serve(options).finally(() => (this.#working = undefined));
    return this.#working;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled([this.#working]);
  }

  async #serve({
    concurrency = USUAL.concurrency,
    leaseSeconds = USUAL.leaseSeconds,
    ...given
  }: WorkOptions): Promise<void> {
    const { queue } = this.sessions.services.store;
    if (!queue) throw new WaymarkError("invalid", 'Only an agent with runOn: "workers" can work.');
    const leaseMs = Math.round(leaseSeconds * 1000);
    const abandon = this.#closing.signal;
    const handOver = new AbortController();
    const leave = (): void => handOver.abort();
    for (const signal of [abandon, given.signal]) signal?.addEventListener("abort", leave, { signal: handOver.signal });
    if (given.signal?.aborted) leave();

    const { Shift } = await import("../../engine/workers/shift.ts");
    const shift = new Shift({
      queue,
      leaseMs,
      newId,
      abandon,
      handOver: handOver.signal,
      forKey: (key) => {
        const { services } = this.sessions.forKey(key);
        return { store: services.store, host: hostOf(services) };
      },
    });
    const onError = (error: unknown): void =>
      given.onError?.(error instanceof Error ? error : new Error(messageOf(error)));
    const take = (session: string): Promise<void> =>
      shift
        .take(session)
        .catch((error) => onError(new Error(`Session ${session}: ${messageOf(error)}`, { cause: error })));
    await queue.serve({ concurrency, leaseMs, signal: handOver.signal, onError }, take).finally(leave);
  }
}
