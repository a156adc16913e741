import { thisProcess } from "../../system/processes.ts";
import { type LeaseRow, type LeaseStore, unlessFree } from "../common.ts";
import type { Connection } from "./connection.ts";

const EXPIRY = "clock_timestamp() + $3 * interval '1 millisecond'";

/** Leases by the database's clock, so that no machine's own counts. */
export function leaseStore(db: Connection): LeaseStore {
  async function read(name: string): Promise<(LeaseRow & { expires: string }) | undefined> {
    const columns = "holder, process, expires::text, expires <= clock_timestamp() AS expired";
    return (
      await db.rows<LeaseRow & { expires: string }>(`SELECT ${columns} FROM $own.leases WHERE name = $1`, [name])
    )[0];
  }

  return {
    async lease(name, holder, milliseconds): Promise<boolean> {
      const found = await read(name);
      if ((unlessFree(found)?.holder ?? holder) !== holder) return false;
      // It fails where the lease has been taken or renewed since it was read.
      const take = `INSERT INTO $own.leases AS lease VALUES ($1, $2, $4, ${EXPIRY})
        ON CONFLICT (name) DO UPDATE SET holder = $2, process = $4, expires = excluded.expires
        WHERE lease.holder = $2 OR (lease.holder = $5 AND lease.expires = $6) RETURNING 1`;
      const values = [name, holder, milliseconds, JSON.stringify(thisProcess()), found?.holder, found?.expires];
      return (await db.rows(take, values)).length > 0;
    },
    async renew(name, holder, milliseconds): Promise<boolean> {
      const renew = `UPDATE $own.leases SET expires = ${EXPIRY} WHERE name = $1 AND holder = $2 RETURNING 1`;
      return (await db.rows(renew, [name, holder, milliseconds])).length > 0;
    },
    async release(name, holder): Promise<void> {
      await db.rows("DELETE FROM $own.leases WHERE name = $1 AND holder = $2", [name, holder]);
    },
    holder: async (name) => unlessFree(await read(name))?.holder,
    stalledHolder: async (name) => unlessFree(await read(name))?.stalled,
  };
}
