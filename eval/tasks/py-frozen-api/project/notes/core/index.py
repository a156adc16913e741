from notes.core.words import words


class Index:
    def __init__(self, notes):
        self.numbers = {}
        for number, note in enumerate(notes):
            for word in words(note):
                self.numbers.setdefault(word, set()).add(number)

    def find(self, query):
        return self.numbers.get(query, set())
