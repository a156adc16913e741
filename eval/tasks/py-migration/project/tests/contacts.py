import sqlite3

from crm.contacts import add, archive, names
from crm.schema import migrate

db = migrate(sqlite3.connect(":memory:"))
add(db, "Ana")
archive(db, "Ana")
assert names(db) == []
