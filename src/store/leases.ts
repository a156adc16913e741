import { thisProcess } from "../system/processes.ts";
import { type HeldLease, type LeaseStore, unlessFree } from "./common.ts";
import type { Database } from "./database.ts";

export function leaseStore(db: Database, now: () => number): LeaseStore {
  function held(name: string): HeldLease | undefined {
    const [row] = db.rows<{ holder: string; process: string; expires: number }>(
      "SELECT * FROM leases WHERE name = ?",
      name,
    );
    return unlessFree(row && { ...row, expired: row.expires <= now() });
  }

  return {
    lease: async (name, holder, milliseconds) =>
      db.transaction(() => {
        if ((held(name)?.holder ?? holder) !== holder) return false;
        const owner = JSON.stringify(thisProcess());
        db.run("REPLACE INTO leases VALUES (?, ?, ?, ?)", name, holder, owner, now() + milliseconds);
        return true;
      }),
    renew: async (name, holder, milliseconds) =>
      db.run("UPDATE leases SET expires = ? WHERE name = ? AND holder = ?", now() + milliseconds, name, holder) > 0,
    async release(name, holder): Promise<void> {
      db.run("DELETE FROM leases WHERE name = ? AND holder = ?", name, holder);
    },
    holder: async (name) => held(name)?.holder,
    stalledHolder: async (name) => held(name)?.stalled,
  };
}
