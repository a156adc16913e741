def add(db, name):
    db.execute("INSERT INTO contacts (name) VALUES (?)", (name,))


def names(db):
    return [name for (name,) in db.execute("SELECT name FROM contacts ORDER BY name")]
