import { closeSync, mkdirSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import type Libsql from "libsql";
import { DiskFullError, messageOf, WaymarkError } from "../text/errors.ts";
import { MIGRATIONS } from "./schema.ts";

export const IN_MEMORY = ":memory:";

/** The driver aborts the process on any other kind of value. */
type Value = string | number | null;

const BUSY_MS = 10_000;

/** A SQLite file. Every statement goes through here, so that values are bound and errors are explained in one place. */
export class Database {
  readonly #db: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();

  constructor(readonly path: string) {
    this.#db = this.#guard(() => open(path));
    this.#guard(() => this.#migrate());
  }

  rows<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#guard(() => this.#statement(sql).all(values) as Row[]);
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.#guard(() => this.#statement(sql).run(values).changes);
  }

  /** Takes the write lock first, so that what `work` reads still holds when it writes. */
  transaction<Result>(work: () => Result): Result {
    return this.#guard(() => {
      this.#db.exec("BEGIN IMMEDIATE");
      try {
        const result = work();
        this.#db.exec("COMMIT");
        return result;
      } catch (error) {
        // A full disk has rolled the transaction back already.
        if (this.#db.inTransaction) this.#db.exec("ROLLBACK");
        throw error;
      }
    });
  }

  checkIntegrity(): void {
    const finding = this.rows<{ integrity_check: string }>("PRAGMA integrity_check(1)")[0]?.integrity_check ?? "";
    if (finding !== "ok") throw damaged(this.path, finding.replaceAll("\n", " "));
  }

  /** Rewrites the file without its free pages, and empties the write-ahead log, which holds old pages too. */
  compact(): void {
    this.#guard(() => this.#db.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  close(): void {
    if (this.#db.open) this.#db.close();
  }

  #statement(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #version(): number {
    return this.rows<{ user_version: number }>("PRAGMA user_version")[0]?.user_version ?? 0;
  }

  #migrate(): void {
    if (this.#version() === MIGRATIONS.length) return;
    this.transaction(() => {
      const version = this.#version();
      if (version > MIGRATIONS.length) {
        throw new WaymarkError(
          "invalid",
          `${this.path} was written by a newer Waymark (store version ${version}). Upgrade Waymark.`,
        );
      }
      for (const migration of MIGRATIONS.slice(version)) this.#db.exec(migration);
      this.#db.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }

  #guard<Result>(work: () => Result): Result {
    if (this.#db?.open === false) throw new WaymarkError("refused", "This agent has been closed.");
    try {
      return work();
    } catch (error) {
      // A cached statement that failed part-way would report the same error again.
      this.#statements.clear();
      throw error instanceof WaymarkError ? error : explain(error, this.path);
    }
  }
}

function open(path: string): Libsql.Database {
  if (path !== IN_MEMORY) {
    // Sessions hold source code and command output. SQLite gives its side files the same mode.
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    createPrivately(path);
  }
  const Driver: typeof Libsql = createRequire(import.meta.url)("libsql");
  const db = new Driver(path);
  db.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA foreign_keys = ON`);
  switchToWriteAheadLog(db);
  db.exec("PRAGMA synchronous = NORMAL");
  return db;
}

/** An existing file must not be opened here: closing it would drop the locks that SQLite holds on it in this process. */
function createPrivately(path: string): void {
  try {
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}

/**
 * Switching the journal mode ignores the busy time-out, so this retries while another process creates the same store.
 */
function switchToWriteAheadLog(db: Libsql.Database): void {
  for (const deadline = Date.now() + BUSY_MS; ; ) {
    try {
      db.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (!/locked|busy/i.test(messageOf(error)) || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

function explain(error: unknown, path: string): WaymarkError {
  const cause = messageOf(error);
  if (/disk is full|ENOSPC|EDQUOT|disk I\/O/i.test(cause)) {
    return new DiskFullError(
      `${path} cannot be written, most likely because the disk is full (${cause}). Free some space, then resume.`,
    );
  }
  if (/not a database|malformed/i.test(cause)) return damaged(path, cause);
  return new WaymarkError(
    "invalid",
    `The store ${path} cannot be used (${cause}). Mend that, or set WAYMARK_HOME to a folder that you can write.`,
  );
}

function damaged(path: string, cause: string): WaymarkError {
  return new WaymarkError(
    "invalid",
    `${path} is damaged or is not a Waymark store (${cause}). Put back a backup. Or move it aside, with any -wal and -shm files, and a new one is made, with no sessions or rules.`,
  );
}
