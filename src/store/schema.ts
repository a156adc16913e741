/** The store's version is the number of these that have run. Never change one that was released: add another. */
export const MIGRATIONS = [
  `CREATE TABLE sessions (
     id TEXT PRIMARY KEY,
     key TEXT NOT NULL,
     seq INTEGER NOT NULL,
     updated INTEGER NOT NULL,
     summary TEXT NOT NULL
   );
   CREATE INDEX sessions_by_key ON sessions (key, updated);
   CREATE TABLE events (
     session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
     seq INTEGER NOT NULL,
     event TEXT NOT NULL,
     PRIMARY KEY (session, seq)
   );
   CREATE TABLE leases (name TEXT PRIMARY KEY, holder TEXT NOT NULL, process TEXT NOT NULL, expires INTEGER NOT NULL);
   CREATE TABLE rules (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     key TEXT NOT NULL,
     subject TEXT NOT NULL,
     text TEXT NOT NULL,
     about TEXT,
     folded TEXT NOT NULL,
     UNIQUE (key, subject, text)
   );
   CREATE TABLE facts (key TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (key, name));`,
];
