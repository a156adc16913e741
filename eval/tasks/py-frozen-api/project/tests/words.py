from notes.core.words import words

assert words("Café, NOW!") == ["cafe", "now"], words("Café, NOW!")
