import type { Store } from "../engine/store-port.ts";
import type { Database } from "./database.ts";

const GRANTS = "allowed prefixes";

/** Keys that have their rules and grants in common, as a repository's worktrees do. They are kept under `main`. */
export interface SharedKeys {
  main: string;
  linked: string[];
}

export function grantStore(db: Database, key: string): Store["grants"] {
  return {
    all: async () => grantsOf(db, key),
    add: async (prefixes) => db.transaction(() => addGrants(db, key, prefixes)),
  };
}

/** Brings to the main key what a linked one holds from before they shared. It writes only where there is something. */
export function gather(db: Database, { main, linked }: SharedKeys): void {
  const hasRules = (key: string): boolean => db.rows("SELECT 1 FROM rules WHERE key = ? LIMIT 1", key).length > 0;
  for (const key of linked.filter((key) => key !== main && (hasRules(key) || grantsOf(db, key).length > 0)))
    db.transaction(() => moveShared(db, key, main));
}

/** Moves rules and grants, and keeps those that are there already. Call it in a transaction. */
export function moveShared(db: Database, from: string, to: string): void {
  addGrants(db, to, grantsOf(db, from));
  db.run("DELETE FROM facts WHERE key = ? AND name = ?", from, GRANTS);
  db.run("UPDATE OR IGNORE rules SET key = ? WHERE key = ?", to, from);
  db.run("DELETE FROM rules WHERE key = ?", from);
}

function grantsOf(db: Database, key: string): string[] {
  const [row] = db.rows<{ value: string }>("SELECT value FROM facts WHERE key = ? AND name = ?", key, GRANTS);
  return JSON.parse(row?.value ?? "[]");
}

function addGrants(db: Database, key: string, prefixes: string[]): void {
  const all = [...new Set([...grantsOf(db, key), ...prefixes])];
  if (all.length > 0) db.run("REPLACE INTO facts VALUES (?, ?, ?)", key, GRANTS, JSON.stringify(all));
}
