import { type AppendOptions, sessionLease } from "../engine/store-port.ts";
import type { LogEvent } from "../session/log.ts";
import { type AgentStore, deleted, leaseLost, PAGE } from "./common.ts";
import { Database } from "./database.ts";
import { type Keys, keysOf } from "./keys.ts";
import { leaseStore } from "./leases.ts";
import { ruleStore } from "./rules.ts";
import { gather, grantStore, type SharedKeys } from "./shared.ts";

export { IN_MEMORY } from "./database.ts";

export interface SqliteStore extends AgentStore {
  readonly keys: Keys;
}

/** Where the session of the page before has been deleted, those of the same millisecond are listed again. */
const LIST = `SELECT summary FROM sessions
  WHERE key = ?1 AND substr(id, 1, length(?2)) = ?2 AND (?3 IS NULL OR summary ->> 'waiting' = ?3)
    AND (?4 IS NULL OR (updated, rowid) < (?4, coalesce((SELECT rowid FROM sessions WHERE id = ?5), 9e18)))
  ORDER BY updated DESC, rowid DESC LIMIT ?6`;

/** Opens the SQLite store, in a file or in memory. It sees only the sessions, rules and values kept under `key`. */
export function openStore(
  path: string,
  key: string,
  now: () => number,
  shared: SharedKeys = { main: key, linked: [] },
): SqliteStore {
  const db = new Database(path);
  gather(db, shared);
  return storeOf(db, key, now, shared.main);
}

function storeOf(db: Database, key: string, now: () => number, sharedKey = key): SqliteStore {
  function append(session: string, expected: number, events: LogEvent[], { summary, holder }: AppendOptions): boolean {
    const [found] = db.rows<{ last: number | null }>(
      "SELECT (SELECT max(seq) FROM events WHERE session = sessions.id) AS last FROM sessions WHERE id = ? AND key = ?",
      session,
      key,
    );
    if (!found) throw deleted(session);
    const leased = "SELECT 1 FROM leases WHERE name = ? AND holder = ?";
    if (holder !== undefined && db.rows(leased, sessionLease(session), holder).length === 0) throw leaseLost(session);
    if ((found.last ?? 0) !== expected) return false;
    for (const event of events)
      db.run("INSERT INTO events VALUES (?, ?, ?)", session, event.seq, JSON.stringify(event));
    const list = "UPDATE sessions SET seq = ?, updated = ?, summary = ? WHERE id = ?";
    if (summary) db.run(list, expected + events.length, summary.updated, JSON.stringify(summary), session);
    return true;
  }

  function readPage(session: string, after: number): LogEvent[] {
    const later = "FROM events WHERE session = ? AND seq > ? ORDER BY seq LIMIT ?";
    const sizes = db.rows<{ size: number }>(`SELECT octet_length(event) AS size ${later}`, session, after, PAGE.events);
    if (sizes.length === 0) return [];
    if (db.rows("SELECT 1 FROM sessions WHERE id = ? AND key = ?", session, key).length === 0) return [];
    let bytes = 0;
    const fitting = sizes.filter(({ size }) => {
      bytes += size;
      return bytes <= PAGE.bytes;
    });
    const rows = db.rows<{ event: string }>(`SELECT event ${later}`, session, after, Math.max(fitting.length, 1));
    return rows.map(({ event }) => JSON.parse(event));
  }

  return {
    key,
    withKey: (other) => storeOf(db, other, now),
    async create(summary): Promise<void> {
      db.run("INSERT INTO sessions VALUES (?, ?, 0, ?, ?)", summary.id, key, summary.updated, JSON.stringify(summary));
    },
    append: async (session, expected, events, options = {}) =>
      db.transaction(() => append(session, expected, events, options)),
    read: async (session, after) => readPage(session, after),
    async sessions({ prefix = "", waiting, after, limit = -1 } = {}): ReturnType<AgentStore["sessions"]> {
      if (prefix.includes("\0")) return [];
      const values = [
        prefix,
        waiting === undefined ? null : Number(waiting),
        after?.updated ?? null,
        after?.id ?? null,
      ];
      return db.rows<{ summary: string }>(LIST, key, ...values, limit).map(({ summary }) => JSON.parse(summary));
    },
    async delete(session): Promise<void> {
      db.run("DELETE FROM sessions WHERE id = ? AND key = ?", session, key);
    },

    compact: async () => db.compact(),

    ...leaseStore(db, now),
    rules: ruleStore(db, sharedKey),
    grants: grantStore(db, sharedKey),
    get: async (name) =>
      db.rows<{ value: string }>("SELECT value FROM facts WHERE key = ? AND name = ?", key, name)[0]?.value,
    async set(name, value): Promise<void> {
      db.run("REPLACE INTO facts VALUES (?, ?, ?)", key, name, value);
    },
    keys: keysOf(db, key, sharedKey),
    checkIntegrity: async () => db.checkIntegrity(),
    close: async () => db.close(),
  };
}
