import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import Database from "libsql";
import { put } from "../support/folders.ts";

// A project and its state folder, as text that can be restored anywhere and at any time. The store and the snapshots
// are found by the project's path, by hashes of it and by the month, so a fixture has made-up ones in their place.

const MADE_UP = { project: "/made-up/project", month: "2000-01" };

const thisPlace = (project) => ({ project, month: new Date().toISOString().slice(0, 7) });

/** A path is followed by its hashes: the snapshot folder's name, and the shorter one in a mark. */
function keysOf({ project, month }) {
  const hash = createHash("sha1").update(project).digest("hex");
  return [project, hash.slice(0, 16), hash.slice(0, 8), `${month}/`];
}

function relocate(text, from, to) {
  const replacements = keysOf(to);
  return keysOf(from).reduce((moved, key, index) => moved.replaceAll(key, replacements[index]), text);
}

/** The fixture's files by name. `printed` is what the release said about the sessions. */
export function captureFixture({ scratch, project, state }, printed) {
  const snapshots = filesIn(join(state, "snapshots"), "base64");
  delete snapshots.pruned;
  const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
  const files = {
    "store.sql": dumpStore(join(state, "waymark.db")),
    "snapshots.json": json(snapshots),
    "project.json": json(filesIn(project, "utf8")),
    "printed.json": json(printed),
  };
  for (const name of Object.keys(files)) files[name] = relocate(files[name], thisPlace(project), MADE_UP);

  const unpacked = Object.entries(snapshots).map(([path, content]) => {
    const bytes = Buffer.from(content, "base64");
    return String(/\/objects\/\w\w\//.test(path) ? inflateSync(bytes) : bytes);
  });
  for (const text of [...Object.values(files), ...unpacked])
    assert(!text.includes(scratch), `The fixture would hold the path ${scratch}.`);
  for (const kind of [/\/objects\/\w\w\//, /\.pack$/])
    assert(
      Object.keys(snapshots).some((path) => kind.test(path)),
      `No file of the snapshots matches ${kind}.`,
    );
  return files;
}

/** Restores the fixture in `folder` into a driver's empty folders, and gives what the release printed. */
export function restoreFixture(folder, { project, state }) {
  const read = (name) => relocate(fs.readFileSync(join(folder, name), "utf8"), MADE_UP, thisPlace(project));
  restoreFiles(project, JSON.parse(read("project.json")), "utf8");
  // Written after the project, since a killed run answers only for the changes before its last heartbeat.
  restoreFiles(join(state, "snapshots"), JSON.parse(read("snapshots.json")), "base64");
  const db = new Database(join(state, "waymark.db"));
  db.exec(read("store.sql"));
  db.close();
  return JSON.parse(read("printed.json"));
}

/** Each file's content by its path. An empty folder, of which git needs some, has a path that ends in a slash. */
function filesIn(folder, encoding) {
  const entries = fs
    .readdirSync(folder, { recursive: true })
    .sort()
    .flatMap((path) => {
      const full = join(folder, path);
      if (fs.statSync(full).isFile()) return [[path, fs.readFileSync(full, encoding)]];
      return fs.readdirSync(full).length === 0 ? [[`${path}/`, ""]] : [];
    });
  return Object.fromEntries(entries);
}

function restoreFiles(folder, files, encoding) {
  for (const [path, content] of Object.entries(files)) {
    if (path.endsWith("/")) fs.mkdirSync(join(folder, path), { recursive: true });
    else {
      put(folder, { [path]: Buffer.from(content, encoding) });
      // A file's mode is part of its version, and must not depend on the umask.
      fs.chmodSync(join(folder, path), 0o644);
    }
  }
}

function dumpStore(path) {
  const db = new Database(path);
  // The killed run's leases name this machine. They have run out, whatever the clock of the test's machine says.
  db.prepare("UPDATE leases SET expires = 0, process = json_set(process, '$.host', 'made-up')").run();
  const all = (sql) => db.prepare(sql).all();
  const literal = (value) => (typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value));
  const schema = all("SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL AND name NOT LIKE 'sqlite%'");
  const rows = schema
    .filter(({ type }) => type === "table")
    .flatMap(({ name }) =>
      all(`SELECT * FROM ${name} ORDER BY rowid`).map(
        (row) => `INSERT INTO ${name} VALUES (${Object.values(row).map(literal).join(", ")})`,
      ),
    );
  const version = `PRAGMA user_version = ${all("PRAGMA user_version")[0].user_version}`;
  db.close();
  const statements = [
    "BEGIN",
    ...schema.map(({ sql }) => sql),
    ...rows,
    version,
    "COMMIT",
    "PRAGMA journal_mode = WAL",
  ];
  const dump = `${statements.join(";\n")};\n`;
  assert(!dump.includes(`"${hostname()} `), "The fixture would hold this machine's name.");
  return dump;
}
