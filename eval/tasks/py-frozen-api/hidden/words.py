from notes.core.words import words

assert words("¿Señor Müller? (Чаша) 42") == ["senor", "muller", "чаша", "42"]
assert words(" ... ") == []
