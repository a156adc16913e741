import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import Database from "libsql";

/** Runs one statement on a state folder's store. */
export function sql(state, statement, ...values) {
  const db = new Database(join(state, "waymark.db"));
  try {
    db.exec("PRAGMA busy_timeout = 10000");
    return db.prepare(statement).run(values).changes;
  } finally {
    db.close();
  }
}

/** Leaves the log as a kill would have, just after its last event that is `LIKE` this pattern. */
export function cutLogAfter(state, pattern) {
  assert(sql(state, "DELETE FROM events WHERE seq > (SELECT max(seq) FROM events WHERE event LIKE ?)", pattern) > 0);
}

/** Makes the leases whose names start so look as if their holder, on another host, had slept past their end. */
export function sleepPastLease(state, name) {
  const statement = "UPDATE leases SET expires = 0, process = json_set(process, '$.host', 'other') WHERE name LIKE ?";
  assert(sql(state, statement, `${name}%`) > 0);
}

/** The paths in the snapshots that match, of which there must be some. */
export function snapshotFiles(state, pattern) {
  const folder = join(state, "snapshots");
  const paths = fs.readdirSync(folder, { recursive: true }).filter((path) => pattern.test(path));
  assert(paths.length > 0, `Nothing in the snapshots matches ${pattern}.`);
  return paths.map((path) => join(folder, path));
}

/** As a power cut can leave a file: the right size, and no content. */
export function zero(path) {
  fs.chmodSync(path, 0o600);
  fs.writeFileSync(path, Buffer.alloc(fs.statSync(path).size));
}

export function cutShort(path) {
  fs.chmodSync(path, 0o600);
  fs.truncateSync(path, Math.floor(fs.statSync(path).size / 2));
}
