import { setTimeout as sleep } from "node:timers/promises";
import type Pg from "pg";
import type { News, NewsChannel } from "../../engine/store-port.ts";
import type { LiveEvent } from "../../session/events.ts";
import { WaymarkError } from "../../text/errors.ts";
import type { Connection } from "./connection.ts";

/** A payload must be under 8,000 bytes, and JSON spells a character in at most six. */
const PIECE = /.{1,1000}/gsu;
/** A connection that only listens would never notice that it has been cut. */
const PROBE_MS = 5000;
const RECONNECT_MS = 250;
const HEARING = { tries: 5, ms: 100 };

/**
 * News by `NOTIFY`, on one connection for all of an agent's followers. A payload is `SESSION SEQ`, and for a live event
 * `SESSION SEQ INDEX JSON`. Stored events are read from the log, so neither their size nor a lost connection matters.
 */
export class Notifications implements NewsChannel {
  readonly channel: string;
  readonly #watchers = new Map<string, Set<(news: News) => void>>();
  readonly #closing = new AbortController();
  #listening?: Promise<void>;
  #opened?: Promise<void>;
  #connectedAt?: number;
  /** Whether notifications arrive at all, once that is known. */
  #arrive?: boolean;

  constructor(private readonly db: Connection) {
    this.channel = `waymark ${db.address.schema}`;
  }

  /** For how many milliseconds the connection has been unbroken. */
  get connectedFor(): number {
    return this.#connectedAt === undefined ? 0 : performance.now() - this.#connectedAt;
  }

  async open(): Promise<void> {
    await this.#start();
    if (this.#arrive !== false) return;
    const problem = `Postgres at ${this.db.address.name} delivers no notifications`;
    throw new WaymarkError("invalid", `${problem}: connect directly, or through a pooler in session mode.`);
  }

  watch(session: string, hear: (news: News) => void): () => void {
    const watchers = this.#watchers.get(session) ?? new Set();
    this.#watchers.set(session, watchers.add(hear));
    void this.#start();
    if (this.#connectedAt !== undefined) hear({ seq: Number.POSITIVE_INFINITY });
    return () => {
      if (watchers.delete(hear) && watchers.size === 0) this.#watchers.delete(session);
    };
  }

  async publish(session: string, seq: number, events: LiveEvent[]): Promise<void> {
    // The index keeps payloads distinct: of those that are the same, Postgres delivers one.
    const payloads = events
      .flatMap(inPieces)
      .map((event, index) => `${session} ${seq} ${index} ${JSON.stringify(event)}`);
    const sql = "SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload";
    await this.db.once(sql, [this.channel, payloads]).catch(() => {});
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#listening;
  }

  #start(): Promise<void> {
    this.#opened ??= new Promise((tried) => {
      this.#listening = this.#keepListening(tried).finally(tried);
    });
    return this.#opened;
  }

  async #keepListening(tried: () => void): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      // Whatever ended the connection, followers lose nothing by a new one.
      await this.#listen(tried).catch(tried);
      await sleep(RECONNECT_MS * (1 + Math.random()), undefined, { signal }).catch(() => {});
    }
  }

  /** Rejects when the connection breaks or the store closes. */
  async #listen(listening: () => void): Promise<never> {
    const client = this.db.newClient({ query_timeout: PROBE_MS });
    const ended = new AbortController();
    const end = (): void => ended.abort();
    this.#closing.signal.addEventListener("abort", end);
    client.on("error", end).on("notification", ({ payload = "" }) => this.#hear(payload));
    try {
      await client.connect();
      await client.query(`LISTEN "${this.channel}"`);
      this.#arrive ||= await this.#isHeardBy(client);
      this.#connectedAt = performance.now();
      listening();
      for (const session of this.#watchers.keys()) this.#tell(session, { seq: Number.POSITIVE_INFINITY });
      for (;;) {
        await sleep(PROBE_MS, undefined, { signal: ended.signal });
        await client.query("SELECT");
      }
    } finally {
      this.#connectedAt = undefined;
      this.#closing.signal.removeEventListener("abort", end);
      await client.end();
    }
  }

  /** A pooler in transaction mode accepts `LISTEN` and passes nothing on, so that followers would wait for ever. */
  async #isHeardBy(client: Pg.Client): Promise<boolean> {
    let heard = false;
    client.once("notification", () => (heard = true));
    await this.db.once("SELECT pg_notify($1, '')", [this.channel]);
    for (let tries = 0; !heard && tries < HEARING.tries; tries++) {
      await sleep(tries * HEARING.ms);
      // The server sends what it has for a connection before it ends its answer.
      await client.query("SELECT");
    }
    return heard;
  }

  #hear(payload: string): void {
    const [, session = "", seq, json] = /^(\S+) (\d+)(?: \d+ (\{.*))?$/s.exec(payload) ?? [];
    if (!this.#watchers.has(session)) return;
    try {
      this.#tell(session, { seq: Number(seq), live: json && JSON.parse(json) });
    } catch {
      // Anyone who can connect can send on this channel.
    }
  }

  #tell(session: string, news: News): void {
    for (const hear of this.#watchers.get(session) ?? []) hear(news);
  }
}

function inPieces(event: LiveEvent): LiveEvent[] {
  const [first = "", ...rest] = event.text.match(PIECE) ?? [];
  const later = event.type === "status" ? [] : rest.map((text) => ({ ...event, text, restart: undefined }));
  return [{ ...event, text: first }, ...later];
}
