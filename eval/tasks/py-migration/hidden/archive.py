import sqlite3

from crm.contacts import add, archive, names
from crm.schema import migrate

db = migrate(sqlite3.connect(":memory:"))
for name in ["Cy", "O'Neil", "Ana"]:
    add(db, name)
archive(db, "O'Neil")
assert names(db) == ["Ana", "Cy"]
assert db.execute("SELECT count(*) FROM contacts").fetchone() == (3,)
