from pathlib import Path


def migrate(db):
    """Runs the migrations that this database has not had yet."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    files = sorted(Path("migrations").glob("*.sql"))
    for file in files[version:]:
        db.executescript(file.read_text())
    db.execute(f"PRAGMA user_version = {len(files)}")
    return db
