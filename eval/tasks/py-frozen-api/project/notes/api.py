from notes.core.index import Index


def search(notes, query):
    """Returns the matching notes, in their order."""
    # TODO: split the query into words here?
    return [notes[number] for number in sorted(Index(notes).find(query))]
