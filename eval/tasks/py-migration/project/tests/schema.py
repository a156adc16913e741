import sqlite3

from crm.schema import migrate

migrate(sqlite3.connect(":memory:")).execute("SELECT archived FROM contacts")
