import type { Store } from "../engine/store-port.ts";
import type { LogEvent } from "../session/log.ts";
import { WaymarkError } from "../text/errors.ts";
import { Database } from "./database.ts";
import { type Keys, keysOf } from "./keys.ts";
import { leaseStore } from "./leases.ts";
import { ruleStore } from "./rules.ts";
import { gather, grantStore, type SharedKeys } from "./shared.ts";

export { IN_MEMORY } from "./database.ts";

/** An event that is larger is a page by itself. */
const PAGE = { events: 256, bytes: 128 * 1024 };

export interface SqliteStore extends Store {
  readonly keys: Keys;
}

/** Opens the SQLite store, in a file or in memory. It sees only the sessions, rules and values kept under `key`. */
export function openStore(
  path: string,
  key: string,
  now: () => number,
  shared: SharedKeys = { main: key, linked: [] },
): SqliteStore {
  const db = new Database(path);
  gather(db, shared);

  function append(session: string, expected: number, events: LogEvent[]): boolean {
    const [found] = db.rows<{ last: number | null }>(
      "SELECT (SELECT max(seq) FROM events WHERE session = sessions.id) AS last FROM sessions WHERE id = ?",
      session,
    );
    if (!found) throw new WaymarkError("not_found", `Session ${session} has been deleted.`);
    if ((found.last ?? 0) !== expected) return false;
    for (const event of events)
      db.run("INSERT INTO events VALUES (?, ?, ?)", session, event.seq, JSON.stringify(event));
    return true;
  }

  function readPage(session: string, after: number): LogEvent[] {
    const later = "FROM events WHERE session = ? AND seq > ? ORDER BY seq LIMIT ?";
    const sizes = db.rows<{ size: number }>(`SELECT octet_length(event) AS size ${later}`, session, after, PAGE.events);
    if (sizes.length === 0) return [];
    let bytes = 0;
    const fitting = sizes.filter(({ size }) => {
      bytes += size;
      return bytes <= PAGE.bytes;
    });
    const rows = db.rows<{ event: string }>(`SELECT event ${later}`, session, after, Math.max(fitting.length, 1));
    return rows.map(({ event }) => JSON.parse(event));
  }

  return {
    async create(summary): Promise<void> {
      db.run("INSERT INTO sessions VALUES (?, ?, 0, ?, ?)", summary.id, key, summary.updated, JSON.stringify(summary));
    },
    append: async (session, expected, events) => db.transaction(() => append(session, expected, events)),
    read: async (session, after) => readPage(session, after),
    async summarize(summary, seq): Promise<void> {
      const sql = "UPDATE sessions SET seq = ?, updated = ?, summary = ? WHERE id = ? AND seq < ?";
      db.run(sql, seq, summary.updated, JSON.stringify(summary), summary.id, seq);
    },
    sessions: async (prefix = "") =>
      db
        .rows<{ summary: string }>(
          "SELECT summary FROM sessions WHERE key = ? AND substr(id, 1, ?) = ? ORDER BY updated DESC, rowid DESC",
          key,
          prefix.length,
          prefix,
        )
        .map(({ summary }) => JSON.parse(summary)),
    async delete(session): Promise<void> {
      db.run("DELETE FROM sessions WHERE id = ? AND key = ?", session, key);
    },

    compact: async () => db.compact(),

    ...leaseStore(db, now),
    rules: ruleStore(db, shared.main),
    grants: grantStore(db, shared.main),
    get: async (name) =>
      db.rows<{ value: string }>("SELECT value FROM facts WHERE key = ? AND name = ?", key, name)[0]?.value,
    async set(name, value): Promise<void> {
      db.run("REPLACE INTO facts VALUES (?, ?, ?)", key, name, value);
    },
    keys: keysOf(db, key, shared.main),
    checkIntegrity: async () => db.checkIntegrity(),
    close: async () => db.close(),
  };
}
