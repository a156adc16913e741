import type Pg from "pg";
import { WaymarkError } from "../../text/errors.ts";
import type { Address } from "./address.ts";
import { MIGRATIONS } from "./schema.ts";

/** Puts the schemas' names into a statement. */
export function inSchema(sql: string, schema: string): string {
  return sql.replaceAll("$own", `"${schema}"`).replaceAll("$jobs", `"${jobsSchema(schema)}"`);
}

export function jobsSchema(schema: string): string {
  return `${schema}_jobs`;
}

/**
 * Brings the schema up to date. Processes that start at once take turns, and one that finds nothing to do needs neither
 * a lock nor the right to create anything. The caller ends the connection, which frees the lock.
 */
export async function migrate(
  client: Pg.Client,
  { name, schema }: Address,
  migrateJobs?: () => Promise<void>,
): Promise<void> {
  const value = async <Value>(sql: string): Promise<Value> =>
    (await client.query({ text: inSchema(sql, schema), rowMode: "array" })).rows[0]?.[0];
  // Unlike `to_regclass`, a query of the catalog sees what another process created while this one waited.
  const exists = (inside: string, table: string): Promise<boolean> =>
    value(`SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = '${inside}' AND tablename = '${table}')`);
  const version = async (): Promise<number> =>
    (await exists(schema, "store_version")) ? value("SELECT version FROM $own.store_version") : 0;

  const encoding = await value<string>("SHOW server_encoding");
  if (!["UTF8", "SQL_ASCII"].includes(encoding))
    throw new WaymarkError("invalid", `Postgres at ${name} keeps text as ${encoding}: use a UTF8 database.`);
  const lacksJobs = migrateJobs && !(await exists(jobsSchema(schema), "migrations"));
  if (lacksJobs || (await version()) < MIGRATIONS.length)
    await value("SELECT pg_advisory_lock(hashtext('migrate $own'))");

  const found = await version();
  if (found > MIGRATIONS.length)
    throw new WaymarkError(
      "invalid",
      `${name} was written by a newer Waymark (store version ${found}). Upgrade Waymark.`,
    );
  if (found < MIGRATIONS.length) {
    const hasSchema = await value(`SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = '${schema}')`);
    const statements = [
      ...(hasSchema ? [] : ["CREATE SCHEMA $own"]),
      ...(found > 0 ? [] : ["CREATE TABLE $own.store_version AS SELECT 0 AS version"]),
      ...MIGRATIONS.slice(found),
      `UPDATE $own.store_version SET version = ${MIGRATIONS.length}`,
    ];
    // Statements that are sent together are one transaction.
    await client.query(inSchema(statements.join(";\n"), schema));
  }
  await migrateJobs?.();
}
