import { WaymarkError } from "../../text/errors.ts";
import type { AgentStore } from "../common.ts";
import { readAddress } from "./address.ts";
import { Connection } from "./connection.ts";
import { leaseStore } from "./leases.ts";
import { Notifications } from "./news.ts";
import { loadPackages } from "./packages.ts";
import { workQueue } from "./queue.ts";
import { digestOf, ruleStore } from "./rules.ts";
import { sessionStore } from "./sessions.ts";

/** An index takes about 2,700 bytes of one row. */
const LONGEST_KEY_BYTES = 2000;

/** Opens the Postgres store. It connects, and brings the schema up to date, when it is first used. */
export function openPostgresStore(url: string, key: string, forWorkers = false): AgentStore {
  const db = new Connection(readAddress(url), loadPackages(forWorkers));
  const news = new Notifications(db);
  const { graphile } = db.packages;
  const shared = {
    ...leaseStore(db),
    news,
    queue: graphile && workQueue(db, news, graphile),
    // Autovacuum frees the room of deleted rows, and finding damage is the server's own job.
    compact: () => db.ready(),
    checkIntegrity: () => db.ready(),
    stopWaiting: () => db.stopWaiting(),
    close: async () => void (await Promise.all([news.close(), db.close()])),
  };
  function withKey(key: string): AgentStore {
    if (Buffer.byteLength(key) > LONGEST_KEY_BYTES)
      throw new WaymarkError("invalid", `A key in Postgres can have at most ${LONGEST_KEY_BYTES} bytes.`);
    return {
      ...shared,
      ...sessionStore(db, key, news.channel),
      ...valueStore(db, key),
      rules: ruleStore(db, key),
      key,
      withKey,
    };
  }
  return withKey(key);
}

/** Values are kept as JSON, which can spell any text. */
function valueStore(db: Connection, key: string): Pick<AgentStore, "get" | "set" | "grants"> {
  const select = async (sql: string, ...values: string[]): Promise<string[]> =>
    (await db.rows<{ value: string }>(sql, [key, ...values])).map(({ value }) => JSON.parse(value));
  return {
    get: async (name) =>
      (await select("SELECT value FROM $own.facts WHERE key = $1 AND digest = $2", digestOf(name)))[0],
    async set(name, value): Promise<void> {
      const sql = "INSERT INTO $own.facts VALUES ($1, $2, $3) ON CONFLICT (key, digest) DO UPDATE SET value = $3";
      await db.rows(sql, [key, digestOf(name), JSON.stringify(value)]);
    },
    grants: {
      all: () => select("SELECT prefix AS value FROM $own.grants WHERE key = $1 ORDER BY id"),
      async add(prefixes): Promise<void> {
        const sql = "INSERT INTO $own.grants SELECT $1, * FROM unnest($2::text[], $3::text[]) ON CONFLICT DO NOTHING";
        await db.rows(sql, [
          key,
          prefixes.map((prefix) => digestOf(prefix)),
          prefixes.map((prefix) => JSON.stringify(prefix)),
        ]);
      },
    },
  };
}
