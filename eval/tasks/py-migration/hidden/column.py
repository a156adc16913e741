import sqlite3

from crm.schema import migrate

old = sqlite3.connect(":memory:")
old.executescript("CREATE TABLE contacts (name TEXT PRIMARY KEY); INSERT INTO contacts VALUES ('Ana'); PRAGMA user_version = 1")
assert migrate(old).execute("SELECT name, archived FROM contacts").fetchall() == [("Ana", 0)]
assert migrate(sqlite3.connect(":memory:")).execute("SELECT archived FROM contacts").fetchall() == []
