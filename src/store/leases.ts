import type { Store } from "../engine/store-port.ts";
import { hasDied, isAlive, type ProcessId, thisProcess } from "../system/processes.ts";
import type { Database } from "./database.ts";

type LeaseStore = Pick<Store, "lease" | "renew" | "release" | "holder" | "stalledHolder">;

export function leaseStore(db: Database, now: () => number): LeaseStore {
  /** The lease, unless it is free. */
  function held(name: string): { holder: string; pid: number; expired: boolean } | undefined {
    const [row] = db.rows<{ holder: string; process: string; expires: number }>(
      "SELECT * FROM leases WHERE name = ?",
      name,
    );
    if (!row) return undefined;
    const owner: ProcessId = JSON.parse(row.process);
    const expired = row.expires <= now();
    const holds = expired ? isAlive(owner) : !hasDied(owner);
    return holds ? { holder: row.holder, pid: owner.pid, expired } : undefined;
  }

  return {
    lease: async (name, holder, milliseconds) =>
      db.transaction(() => {
        if ((held(name)?.holder ?? holder) !== holder) return false;
        const owner = JSON.stringify(thisProcess());
        db.run("REPLACE INTO leases VALUES (?, ?, ?, ?)", name, holder, owner, now() + milliseconds);
        return true;
      }),
    async renew(name, holder, milliseconds): Promise<void> {
      db.run("UPDATE leases SET expires = ? WHERE name = ? AND holder = ?", now() + milliseconds, name, holder);
    },
    async release(name, holder): Promise<void> {
      db.run("DELETE FROM leases WHERE name = ? AND holder = ?", name, holder);
    },
    holder: async (name) => held(name)?.holder,
    async stalledHolder(name): Promise<number | undefined> {
      const lease = held(name);
      return lease?.expired ? lease.pid : undefined;
    },
  };
}
