def add(db, name):
    db.execute("INSERT INTO contacts (name) VALUES (?)", (name,))


def archive(db, name):
    db.execute("UPDATE contacts SET archived = 1 WHERE name = ?", (name,))


def names(db):
    return [name for (name,) in db.execute("SELECT name FROM contacts WHERE NOT archived ORDER BY name")]
