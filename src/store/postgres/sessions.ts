import type { Store } from "../../engine/store-port.ts";
import { WaymarkError } from "../../text/errors.ts";
import { deleted, leaseLost, PAGE } from "../common.ts";
import type { Connection } from "./connection.ts";

type SessionStore = Pick<Store, "create" | "append" | "read" | "sessions" | "delete">;

const READ = `SELECT event FROM (
    SELECT seq, event, sum(octet_length(event)) OVER (ORDER BY seq) AS bytes FROM $own.events
    WHERE session = $1 AND seq > $3::bigint AND seq <= $3::bigint + ${PAGE.events}
      AND EXISTS (SELECT FROM $own.sessions WHERE id = $1 AND key = $2)
  ) AS page WHERE bytes <= ${PAGE.bytes} OR seq = $3::bigint + 1 ORDER BY seq`;

/** Such text is no part of any id, and Postgres would refuse it. */
const hasNul = (text: string): boolean => text.includes("\0");

export function sessionStore(db: Connection, key: string, channel: string): SessionStore {
  return {
    async create(summary): Promise<void> {
      // An earlier try may have stored this very row. Any other with its id is another session.
      const rows = await db.rows(
        `INSERT INTO $own.sessions AS s (id, key, updated, waiting, summary) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (id) DO UPDATE SET key = $2 WHERE s.key = $2 AND s.summary = $5 RETURNING 1`,
        [summary.id, key, summary.updated, summary.waiting, JSON.stringify(summary)],
      );
      if (rows.length === 0) throw new WaymarkError("conflict", `There is a session ${summary.id} already. Try again.`);
    },
    async append(session, expected, events, { summary, holder, wake = false } = {}): Promise<boolean> {
      const texts = events.map((event) => JSON.stringify(event));
      const listing = [summary && JSON.stringify(summary), summary?.updated, summary?.waiting];
      const [row] = await db.rows<{ result: "stored" | "stale" | "deleted" | "lease lost" }>(
        "SELECT $own.append($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) AS result",
        (again) => [session, key, expected, texts, holder, wake, ...listing, channel, again],
      );
      if (row?.result === "deleted") throw deleted(session);
      if (row?.result === "lease lost") throw leaseLost(session);
      return row?.result === "stored";
    },
    async read(session, after): ReturnType<Store["read"]> {
      const rows = await db.rows<{ event: string }>(READ, [session, key, Math.max(0, Math.floor(after))]);
      return rows.map(({ event }) => JSON.parse(event));
    },
    async sessions({ prefix, waiting, after, limit } = {}): ReturnType<Store["sessions"]> {
      if (prefix && hasNul(prefix)) return [];
      const values: unknown[] = [key, limit];
      const bind = (value: unknown): string => `$${values.push(value)}`;
      // Where the session of the page before has been deleted, those of the same millisecond are listed again.
      const numberOf = (id: string): string =>
        `coalesce((SELECT number FROM $own.sessions WHERE id = ${bind(hasNul(id) ? "" : id)}), ${Number.MAX_SAFE_INTEGER})`;
      const conditions = [
        "key = $1",
        prefix && `id >= ${bind(prefix)} AND id < ${bind(`${prefix}\u{10ffff}`)}`,
        waiting !== undefined && (waiting ? "waiting" : "NOT waiting"),
        after && `(updated, number) < (${bind(after.updated)}, ${numberOf(after.id)})`,
      ].filter(Boolean);
      // An order that no index gives keeps the planner from walking all of a key's sessions to find one id.
      const order = `${prefix ? "updated + 0" : "updated"} DESC, number DESC`;
      const sql = `SELECT summary FROM $own.sessions WHERE ${conditions.join(" AND ")} ORDER BY ${order} LIMIT $2`;
      return (await db.rows<{ summary: string }>(sql, values)).map(({ summary }) => JSON.parse(summary));
    },
    async delete(session): Promise<void> {
      // Followers are told of an event that they will not find, and look for the session.
      await db.rows(
        `WITH gone AS (DELETE FROM $own.sessions WHERE id = $1 AND key = $2 RETURNING id, seq),
           freed AS (DELETE FROM $own.leases USING gone WHERE name = 'session ' || gone.id)
         SELECT pg_notify($3, id || ' ' || seq + 1) FROM gone`,
        [session, key, channel],
      );
    },
  };
}
