import { setTimeout as sleep } from "node:timers/promises";
import type * as Graphile from "graphile-worker";
import type Pg from "pg";
import { refuse, type WaymarkError } from "../../text/errors.ts";
import type { Address } from "./address.ts";
import { explain, isWorthWaitingFor } from "./failures.ts";
import { inSchema, jobsSchema, migrate } from "./migrate.ts";
import type { Packages } from "./packages.ts";

const CONNECT_MS = 5000;
/** Silence at the first try counts as a wrong address, so it allows for a busy machine, or a server that is waking. */
const FIRST_CONNECT_MS = 20_000;
/** A connection that has said nothing for this long is taken to be broken. */
const QUERY_MS = 30_000;
const RETRY_MS = { first: 50, most: 1000 };

/**
 * A Postgres database. Every statement goes through here, so that it waits while the server is down and errors are
 * explained in one place. A statement may therefore run twice, and must be written so that this does no harm.
 */
export class Connection {
  /** Each is told of a failure that is waited out, and not again until something has succeeded. */
  readonly onTrouble = new Set<(error: WaymarkError) => void>();
  readonly #pool: Pg.Pool;
  readonly #statements = new Map<string, { name: string; text: string }>();
  #migrated?: Promise<void>;
  #reached = false;
  #troubled = false;
  #waits = true;
  #closed?: Promise<void>;

  constructor(
    readonly address: Address,
    readonly packages: Packages,
  ) {
    this.#pool = this.newPool(address.poolSize);
  }

  /** `values` may depend on whether an earlier try may have run. */
  async rows<Row>(sql: string, values: unknown[] | ((again: boolean) => unknown[]) = []): Promise<Row[]> {
    await this.ready();
    return this.patiently((again) => this.once<Row>(sql, Array.isArray(values) ? values : values(again)));
  }

  /** One try, which rejects with the driver's own error. */
  async once<Row>(sql: string, values: unknown[]): Promise<Row[]> {
    const statement = this.#statements.get(sql) ?? {
      name: `waymark ${this.#statements.size}`,
      text: inSchema(sql, this.address.schema),
    };
    this.#statements.set(sql, statement);
    return (await this.#pool.query({ ...statement, values })).rows;
  }

  /** Resolves once the schema is up to date. After a failure, the next call tries again. */
  ready(): Promise<void> {
    this.#migrated ??= this.patiently(() => this.#migrate()).catch((error) => {
      this.#migrated = undefined;
      throw error;
    });
    return this.#migrated;
  }

  /** Tries until the work succeeds, or fails in a way that waiting will not mend. */
  async patiently<Result>(work: (again: boolean) => Promise<Result>): Promise<Result> {
    for (let tries = 0; ; tries++) {
      if (this.#closed) refuse("This agent has been closed.");
      try {
        const result = await work(tries > 0);
        this.#troubled = false;
        return result;
      } catch (error) {
        const explained = explain(error, this.address);
        if (!this.#waits || !isWorthWaitingFor(error, this.#reached)) throw explained;
        if (!this.#troubled) for (const tell of this.onTrouble) tell(explained);
        this.#troubled = true;
      }
      await sleep(Math.min(RETRY_MS.most, RETRY_MS.first * 2 ** tries) * (0.5 + Math.random() / 2));
    }
  }

  /** The caller connects it and ends it. */
  newClient(settings: Pg.ClientConfig = {}): Pg.Client {
    return new this.packages.pg.Client({ ...this.#settings(), ...settings }).on("error", ignore);
  }

  newPool(size: number): Pg.Pool {
    return new this.packages.pg.Pool({ ...this.#settings(), max: size, allowExitOnIdle: true })
      .on("error", ignore)
      .on("connect", (client) => client.on("error", ignore));
  }

  /** What Graphile Worker needs in order to use the store's schema, and to log nothing. */
  jobOptions(graphile: typeof Graphile): Graphile.RunnerOptions {
    return {
      schema: jobsSchema(this.address.schema),
      logger: new graphile.Logger(() => ignore),
      noHandleSignals: true,
    };
  }

  stopWaiting(): void {
    this.#waits = false;
  }

  close(): Promise<void> {
    this.#closed ??= this.#pool.end();
    return this.#closed;
  }

  #settings(): Pg.ClientConfig {
    return {
      connectionString: this.address.connectionString,
      fallback_application_name: "waymark",
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: QUERY_MS,
      keepAlive: true,
    };
  }

  async #migrate(): Promise<void> {
    const { graphile } = this.packages;
    const client = this.newClient({ connectionTimeoutMillis: FIRST_CONNECT_MS, query_timeout: undefined });
    try {
      await client.connect();
      this.#reached = true;
      const migrateJobs =
        graphile && (() => graphile.runMigrations({ ...this.jobOptions(graphile), pgPool: this.#pool }));
      await migrate(client, this.address, migrateJobs);
    } finally {
      await client.end();
    }
  }
}

/** A connection's error also fails its next query, and would end the process if nothing listened for it. */
function ignore(): void {}
