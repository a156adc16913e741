import type { Database } from "./database.ts";
import { moveShared } from "./shared.ts";

/** The value that tells which folder a project's key stood for, whatever that folder is called now. */
const IDENTITY = "folder identity";

/** What a project that has moved needs of the store: a look beyond its own key. */
export interface Keys {
  /** The other keys that have sessions or rules, most recently used first. */
  others(): string[];
  /** The keys, this one included, for which this identity was noted. */
  withIdentity(identity: string): string[];
  noteIdentity(identity: string): void;
  /** Moves all that is kept under another key to this one. Where both have a value, this key's stays. */
  takeOver(other: string): void;
}

/** `sharedKey` is where this key's rules and grants are kept. */
export function keysOf(db: Database, key: string, sharedKey: string): Keys {
  const select = (sql: string, ...values: string[]): string[] =>
    db.rows<{ key: string }>(sql, ...values).map((row) => row.key);
  return {
    others: () =>
      select(
        "SELECT key FROM (SELECT key, updated FROM sessions UNION ALL SELECT key, 0 FROM rules) WHERE key NOT IN (?, ?) GROUP BY key ORDER BY max(updated) DESC",
        key,
        sharedKey,
      ),
    withIdentity: (identity) => select("SELECT key FROM facts WHERE name = ? AND value = ?", IDENTITY, identity),
    noteIdentity: (identity) => void db.run("REPLACE INTO facts VALUES (?, ?, ?)", key, IDENTITY, identity),
    takeOver: (other) =>
      db.transaction(() => {
        db.run("DELETE FROM facts WHERE key = ? AND name = ?", other, IDENTITY);
        if (other !== sharedKey) moveShared(db, other, sharedKey);
        for (const table of ["sessions", "facts"]) {
          db.run(`UPDATE OR IGNORE ${table} SET key = ? WHERE key = ?`, key, other);
          db.run(`DELETE FROM ${table} WHERE key = ?`, other);
        }
      }),
  };
}
